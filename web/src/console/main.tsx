import { render } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import "../shared/base.css";
import { type Api, address, connect, explain, statusOf } from "./lib/api";
import { forgetAll, keep, lastSignOut, markSignOut, recall } from "./lib/storage";
import type { Viewer } from "./lib/types";
import { Shell } from "./Shell";
import "./styles/layout.css";
import "./styles/parts.css";
import "./styles/lists.css";
import "./styles/forms.css";
import "./styles/figures.css";
import "./styles/approval.css";
import { Welcome } from "./Welcome";

type State =
  | { is: "starting"; notice: string }
  | { is: "outside"; notice: string }
  | { is: "inside"; api: Api; viewer: Viewer; token: string };

const retryAfter = 3000;
const ended = "Your session has ended. Sign in again to carry on where you were.";

function Console() {
  const [state, setState] = useState<State>({ is: "starting", notice: "" });
  // A late refusal of an earlier session must not end this one.
  const current = useRef<Api | undefined>(undefined);

  function leave(notice: string) {
    current.current = undefined;
    keep("token", "");
    document.title = "Sign in · Agent console";
    setState({ is: "outside", notice });
  }

  async function enter(token: string) {
    const api: Api = connect(token, () => {
      if (current.current === api) {
        leave(ended);
      }
    });
    const viewer = await api<Viewer>("me");
    current.current = api;
    keep("token", token);
    keep("after", lastSignOut());
    setState({ is: "inside", api, viewer, token });
  }

  // With no token, this works where the app has an authentication of its own.
  function start() {
    if (followSignOut()) {
      return;
    }
    const token = recall("token");
    enter(token).catch((error) => {
      const status = statusOf(error) ?? 0;
      if (status === 401 || status === 403) {
        leave(token && ended);
      } else {
        setState({ is: "starting", notice: `${explain(error)} This page keeps trying.` });
        setTimeout(start, retryAfter);
      }
    });
  }

  function signOut(token: string, notice: string) {
    if (recall("opened here")) {
      const headers = { Authorization: `Bearer ${token}` };
      // If this fails, the session ends by itself in time, and this page has forgotten it.
      fetch(address("api/admin/auth-logout"), { method: "POST", headers }).catch(() => {});
    }
    forgetAll();
    history.replaceState(null, "", location.pathname + location.search);
    leave(notice);
  }

  /** Signs this tab out, and says so, if another one has signed out since this one came in. */
  function followSignOut(): boolean {
    const token = recall("token");
    const isBehind = Boolean(token) && recall("after") !== lastSignOut();
    if (isBehind) {
      signOut(token, "You signed out in another tab.");
    }
    return isBehind;
  }

  function signOutEverywhere(token: string) {
    markSignOut();
    signOut(token, "");
  }

  useEffect(start, []);
  useEffect(() => {
    addEventListener("storage", followSignOut);
    document.addEventListener("visibilitychange", followSignOut);
  }, []);

  switch (state.is) {
    case "starting":
      return (
        <main class="welcome">
          <p class={state.notice ? "notice bad" : "loading quiet"} role="status">
            {state.notice || "Loading…"}
          </p>
        </main>
      );
    case "outside":
      return (
        <Welcome
          notice={state.notice}
          onToken={(token, isOurs) => enter(token).then(() => keep("opened here", isOurs ? "yes" : ""))}
        />
      );
    case "inside":
      return <Shell {...state} onSignOut={state.token ? () => signOutEverywhere(state.token) : undefined} />;
  }
}

render(<Console />, document.body.appendChild(document.createElement("div")));
