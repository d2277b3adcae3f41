import { SignIn } from "../shared/SignIn";
import { address } from "./lib/api";
import { Icon } from "./parts/Icon";

const forbidden =
  "This account or key may not see what agents do here. Sign in with the shop owner's account, or ask them for access.";

type Props = { notice: string; onToken: (token: string, isOurs: boolean) => Promise<void> };

export function Welcome({ notice, onToken }: Props) {
  // Signing out ends only a session that this page opened: a pasted token may be in use elsewhere.
  const signIn = (token: string) => onToken(token, !document.querySelector("input[name=token]"));
  return (
    <main class="welcome">
      <div class="card stack">
        <span class="logo">
          <Icon name="approvals" />
        </span>
        <h1>Sign in to your shop's agents</h1>
        <p class="quiet">See what they do, and answer what they ask. Use your account at the store.</p>
        {notice && (
          <p class="notice" role="status">
            {notice}
          </p>
        )}
        <SignIn url={address("api/admin/auth-with-password")} forbidden={forbidden} onToken={signIn} />
        <details>
          <summary>Who can sign in?</summary>
          <p class="quiet">
            The shop's owner, and anybody whose role has the right agent.read. If you have forgotten your password, use
            the store's password reset.
          </p>
        </details>
      </div>
    </main>
  );
}
