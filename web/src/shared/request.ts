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

const usualSeconds = 30;

/** Sends a GET, or with a body a POST. The address is relative, so that a proxy may add a prefix. */
export async function request<T>(url: string, token: string, body?: object, seconds = usualSeconds): Promise<T> {
  const headers = new Headers(body ? { "Content-Type": "application/json" } : {});
  if (token) {
    headers.set("Authorization", `Bearer ${token}`);
  }
  const reading = new AbortController();
  // An act is never called off, since the server could then stop half-way. The page only stops waiting for it.
  const options = body ? { method: "POST", body: JSON.stringify(body) } : { signal: reading.signal };
  const answer = fetch(url, { ...options, headers }).then(async (response) => ({
    response,
    envelope: (await response.json()) as Envelope<T>,
  }));
  let timer: number | undefined;
  const timeUp = new Promise<never>((_, reject) => {
    timer = setTimeout(reject, seconds * 1000);
  });
  const { response, envelope } = await Promise.race([answer, timeUp])
    .catch(() => {
      reading.abort();
      throw new RequestError(0, "no_answer", "The server did not answer. Check your connection, and try again.");
    })
    .finally(() => clearTimeout(timer));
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
