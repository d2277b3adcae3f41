import { describe, RequestError, request } from "../../shared/request";
import { withQuery } from "./route";

/** Addresses are relative to /x/mcp/console, so that a proxy may add a prefix. They keep the store. */
export function address(path: string): string {
  return withQuery(`../../${path}`, { store: new URLSearchParams(location.search).get("store") ?? "" });
}

/** Sends a GET, or with a body a POST, to one of the console's routes. It waits for so many seconds at most. */
export type Api = <T>(path: string, body?: object, seconds?: number) => Promise<T>;

/** How many seconds to wait for an act that may make thousands of changes. */
export const longJob = 600;

export function statusOf(error: unknown): number | undefined {
  return error instanceof RequestError ? error.status : undefined;
}

export function codeOf(error: unknown): string {
  return error instanceof RequestError ? error.code : "";
}

export function connect(token: string, onEnded: () => void): Api {
  return async <T>(path: string, body?: object, seconds?: number) => {
    try {
      return await request<T>(address(`api/admin/x/mcp/${path}`), token, body, seconds);
    } catch (error) {
      if (statusOf(error) === 401) {
        onEnded();
      }
      throw error;
    }
  };
}

const notAllowed = "Your account is not allowed to do this. Ask the shop's owner.";

// The server's own words name rights, rows and ids, which help a programmer and not a merchant.
const plain: Record<string, string> = {
  forbidden: notAllowed,
  missing_right: notAllowed,
  read_only: "This server is set up only to read.",
  not_found: "There is nothing at this address. The link may be incomplete, or meant for another shop.",
  conflict: "Somebody has dealt with this already.",
  not_undoable: "There is nothing to undo here. It changed nothing, or has been undone already.",
  stale: "Something changed while you were looking, so nothing was approved. Check it again before you answer.",
  store_unavailable: "The store is not answering. Try again in a moment.",
  trail_unavailable: "The record of activity cannot be reached. Try again in a moment.",
};

export function explain(error: unknown): string {
  return plain[codeOf(error)] ?? describe(error);
}

/** An act that got no answer may still have been carried out. */
export function explainAct(error: unknown): string {
  return statusOf(error) === 0
    ? "The server did not answer, so this may or may not have gone through. Check before you try again."
    : explain(error);
}
