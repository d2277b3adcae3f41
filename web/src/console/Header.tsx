import { useState } from "preact/hooks";
import { useAct } from "./lib/load";
import { useSession } from "./lib/session";
import { useClock } from "./lib/words";
import { Confirm } from "./parts/Confirm";
import { Icon } from "./parts/Icon";
import { Name } from "./parts/Text";

/** It keeps its height when it turns red, and its notices float, so that nothing below it moves. */
export function Header() {
  const { api, viewer, status, trouble } = useSession();
  const clock = useClock();
  const act = useAct();
  const [asking, setAsking] = useState(false);
  const paused = status?.paused;
  const notice = trouble ? `${trouble} What you see may be out of date. This page keeps trying.` : act.problem;
  return (
    <header class={paused ? "top paused" : "top"}>
      <div class="brand" role="status">
        <strong>{paused ? "All agents are paused" : viewer.shop.name || "Your shop"}</strong>
        <span>{paused ? "They can only read" : "Agent console"}</span>
      </div>
      {viewer.person && status && (
        <button type="button" onClick={() => (paused ? setAsking(true) : act.run(() => api("pause", {})))}>
          {!paused && <Icon name="pause" />}
          {paused ? "Resume" : "Pause all"}
        </button>
      )}
      {notice && (
        <p class="toast" role="alert">
          {notice}
          {!trouble && (
            <button type="button" onClick={() => act.run(async () => {})}>
              Close
            </button>
          )}
        </p>
      )}
      {asking && (
        <Confirm
          title="Let agents change the shop again?"
          answers={[{ text: "Resume all", look: "primary", act: () => act.run(() => api("resume", {})) }]}
          onClose={() => setAsking(false)}
        >
          <p class="quiet">
            {paused && (
              <>
                Paused by <Name who={paused.by} />, {clock.moment(paused.at)}.{" "}
              </>
            )}
            Agents that were paused one by one stay paused.
          </p>
        </Confirm>
      )}
    </header>
  );
}
