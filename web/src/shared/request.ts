/** A refusal by the server. The status is 0 if it did not answer. */
export class RequestError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

type Envelope<T> = { data: T; error?: { code: string; message: string } };

/** Sends a GET, or with a body a POST. The address is relative, so that a proxy may add a prefix. */
export async function request<T>(url: string, token: string, body?: object): Promise<T> {
  const headers = new Headers(body ? { "Content-Type": "application/json" } : {});
  if (token) {
    headers.set("Authorization", `Bearer ${token}`);
  }
  let response: Response;
  let envelope: Envelope<T>;
  try {
    response = await fetch(url, { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body) });
    envelope = await response.json();
  } catch {
    throw new RequestError(0, "no_answer", "The server did not answer. Check your connection, and try again.");
  }
  if (!response.ok) {
    throw new RequestError(response.status, envelope.error?.code ?? "", envelope.error?.message ?? "");
  }
  return envelope.data;
}

/** Turns a message of the server into a sentence. */
export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

export function describe(error: unknown): string {
  return error instanceof Error ? sentence(error.message) : "Something went wrong.";
}
