import { useState } from "preact/hooks";
import { useAct } from "./lib/load";
import { useSession } from "./lib/session";
import { useClock } from "./lib/words";
import { Confirm } from "./parts/Confirm";
import { Icon } from "./parts/Icon";
import { Name } from "./parts/Text";

// Somebody who pulls the brake must soon learn that it did not work.
const pauseSeconds = 10;

/** It keeps its height when it turns red, and its notices float, so that nothing below it moves. */
export function Header() {
  const { api, viewer, status, trouble } = useSession();
  const clock = useClock();
  const act = useAct();
  const [asking, setAsking] = useState(false);
  const paused = status?.paused;
  const [tried, setTried] = useState<"pause" | "resume">();
  const send = (verb: "pause" | "resume") => {
    setTried(verb);
    return act.run(() => api(verb, {}, pauseSeconds));
  };
  // An act that got no answer may have worked, which the status then shows.
  const hasFailed = act.problem && tried === (paused ? "resume" : "pause");
  const pausedLine = paused?.may_resume ? "They can only read" : "They can only read. Ask the owner to resume.";
  const working = tried === "resume" ? "Resuming…" : "Pausing…";
  return (
    <header class={paused ? "top paused" : "top"}>
      <div class="brand" role="status">
        <strong>{paused ? "All agents are paused" : viewer.shop.name || "Your shop"}</strong>
        <span>{paused ? pausedLine : "Agent console"}</span>
      </div>
      {viewer.person && status && (!paused || paused.may_resume) && (
        <button type="button" aria-busy={act.busy} onClick={() => (paused ? setAsking(true) : send("pause"))}>
          {!paused && <Icon name="pause" />}
          {act.busy ? working : paused ? "Resume" : "Pause all"}
        </button>
      )}
      {hasFailed && (
        <p class="toast wrap" role="alert">
          {paused ? "The agents may still be paused." : "The agents may still be at work."} {act.problem}
          <button type="button" onClick={() => send(paused ? "resume" : "pause")}>
            Try again
          </button>
          <button type="button" onClick={() => setTried(undefined)}>
            Close
          </button>
        </p>
      )}
      {trouble && !hasFailed && (
        <p class="toast" role="alert">
          {trouble} What you see may be out of date. This page keeps trying.
        </p>
      )}
      {asking && (
        <Confirm
          title="Let agents change the shop again?"
          answers={[{ text: "Resume all", look: "primary", act: () => send("resume") }]}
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
