import { useState } from "preact/hooks";
import { address, longJob } from "../lib/api";
import { type Query, withQuery } from "../lib/route";
import { recall } from "../lib/storage";
import { Problem } from "./Screen";

// A link could not carry the token. A download that breaks off throws, and so saves no file.
async function download(filter: Query): Promise<void> {
  const token = recall("token");
  const response = await fetch(address(withQuery("api/admin/x/mcp/export", filter)), {
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    signal: AbortSignal.timeout(longJob * 1000),
  });
  if (!response.ok) {
    throw new Error(response.statusText);
  }
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(await response.blob());
  anchor.download = "activity.csv";
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

/** Saves every line of Activity that the filter selects. */
export function Export({ filter }: { filter: Query }) {
  const [state, setState] = useState<"idle" | "busy" | "failed">("idle");

  async function start() {
    if (state !== "busy") {
      setState("busy");
      await download(filter).then(
        () => setState("idle"),
        () => setState("failed"),
      );
    }
  }

  return (
    <>
      <Problem text={state === "failed" ? "The export did not finish, so nothing was saved. Try again." : ""} />
      <div class="buttons">
        <button type="button" aria-busy={state === "busy"} onClick={start}>
          {state === "busy" ? "Exporting…" : "Export for a spreadsheet (CSV)"}
        </button>
      </div>
    </>
  );
}
