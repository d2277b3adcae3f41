import { useState } from "preact/hooks";
import { describe, RequestError, request } from "./request";

type Props = {
  /** The route that trades a password for a token. */
  url: string;
  /** What to say to somebody whom the store knows, but who may not come in here. */
  forbidden: string;
  /** Checks the token, and throws if it will not do. */
  onToken: (token: string) => Promise<void>;
};

function explain(error: unknown, forbidden: string, usesToken: boolean): string {
  if (error instanceof RequestError && error.status === 403) {
    return forbidden;
  }
  if (error instanceof RequestError && error.status === 401 && usesToken) {
    return "The store does not know this token.";
  }
  return describe(error);
}

export function SignIn({ url, forbidden, onToken }: Props) {
  const [usesToken, setUsesToken] = useState(false);
  const [problem, setProblem] = useState("");
  const [busy, setBusy] = useState(false);

  async function tokenOf(form: FormData): Promise<string> {
    if (!usesToken) {
      const credentials = { identity: form.get("email"), password: form.get("password") };
      return (await request<{ token: string }>(url, "", credentials)).token;
    }
    const token = String(form.get("token"))
      .trim()
      .replace(/^Bearer\s+/i, "");
    if (!/^[!-~]+$/.test(token)) {
      throw new Error("A token has no spaces or accents. Copy it again");
    }
    return token;
  }

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    if (busy) {
      return;
    }
    setBusy(true);
    setProblem("");
    try {
      await onToken(await tokenOf(new FormData(event.currentTarget as HTMLFormElement)));
    } catch (error) {
      setProblem(explain(error, forbidden, usesToken));
    }
    setBusy(false);
  }

  return (
    <form class="stack" onSubmit={submit}>
      {usesToken ? (
        <label key="token">
          Token of the store
          <input name="token" type="password" autocomplete="off" required />
        </label>
      ) : (
        <>
          <label>
            Email
            <input name="email" inputMode="email" autocomplete="username" autocapitalize="none" required />
          </label>
          <label>
            Password
            <input name="password" type="password" autocomplete="current-password" required />
          </label>
        </>
      )}
      {problem && (
        <p class="notice bad" role="alert">
          {problem}
        </p>
      )}
      <button class="primary" type="submit" aria-busy={busy}>
        Sign in
      </button>
      <button class="link" type="button" onClick={() => setUsesToken(!usesToken)}>
        {usesToken ? "Use an email and password" : "No password? Use a token of the store"}
      </button>
      {usesToken && (
        <p class="quiet">
          An account that was made with Google or a phone has no password. You can also set one with a reset by email in
          the store.
        </p>
      )}
    </form>
  );
}
