import { useState } from "preact/hooks";
import { Explanation } from "../shared/Explanation";
import { Presence, Role } from "./Agents";
import { Move } from "./agent/Move";
import { Rotate } from "./agent/Rotate";
import { useAct, useLoad } from "./lib/load";
import { link, type Route } from "./lib/route";
import { useSession } from "./lib/session";
import type { Profile, Agent as ShownAgent } from "./lib/types";
import { useClock } from "./lib/words";
import { Confirm } from "./parts/Confirm";
import { UsedFirst } from "./parts/Meters";
import { Await, Card, Problem, Screen } from "./parts/Screen";
import { Name } from "./parts/Text";

const questions = {
  resume: {
    title: "Resume this agent?",
    text: "Resume",
    look: "primary",
    meaning: "It can change the shop again, within its limits.",
  },
  revoke: {
    title: "End its access for good?",
    text: "End its access",
    look: "danger",
    meaning: "It stops at once, and cannot be switched on again. What it has changed stays.",
  },
} as const;

function Controls({ agent, onChange }: { agent: ShownAgent; onChange: () => Promise<void> }) {
  const { api, viewer } = useSession();
  const act = useAct();
  const [asked, setAsked] = useState<keyof typeof questions>();
  const send = (verb: string) => act.run(() => api(`agents/${agent.id}/${verb}`, {})).then(onChange);
  const isPaused = agent.status === "paused";
  const isLive = viewer.person && (isPaused || agent.status === "active");
  return (
    <>
      <Problem text={act.problem} />
      {isLive && isPaused && !agent.may_resume && (
        <p class="notice">Somebody else paused it, and your account cannot resume it. Ask the shop's owner.</p>
      )}
      <div class="buttons">
        {isLive && agent.writes && (!isPaused || agent.may_resume) && (
          <button
            type="button"
            class="primary steady"
            aria-busy={act.busy}
            onClick={() => (isPaused ? setAsked("resume") : send("pause"))}
          >
            {isPaused ? "Resume it" : "Pause it"}
          </button>
        )}
        <a class="button" href={link("activity", { caller: agent.id, period: "30d" })}>
          Its activity
        </a>
        {agent.may_undo && (
          <a class="button" href={link("undo", { caller: agent.id })}>
            Undo its changes…
          </a>
        )}
        <Move agent={agent} onChange={onChange} />
        <Rotate agent={agent} />
        {isLive && agent.may_revoke && (
          <button type="button" class="risky" onClick={() => setAsked("revoke")}>
            End its access…
          </button>
        )}
      </div>
      {asked && (
        <Confirm
          title={questions[asked].title}
          answers={[{ ...questions[asked], act: () => send(asked) }]}
          onClose={() => setAsked(undefined)}
        >
          <p class="headline">
            <Name who={agent} />
          </p>
          <p class="quiet">{questions[asked].meaning}</p>
        </Confirm>
      )}
    </>
  );
}

function Powers({ agent }: { agent: ShownAgent }) {
  const clock = useClock();
  const profile = useLoad<Profile[]>("profiles").data?.find(({ name }) => name === agent.profile);
  const isLive = agent.status === "active" || agent.status === "paused";
  const lasts = agent.idle_days
    ? `Its access ends if it is not used for ${agent.idle_days} days.`
    : `Its access lasts until ${clock.day(agent.expires_at)}.`;
  return (
    <Card title={isLive ? "What it may do" : "What it could do"}>
      <Role agent={agent} />
      <ul class="chips">
        {agent.tools?.map((title) => (
          <li key={title}>{title}</li>
        ))}
      </ul>
      {profile && (
        <details>
          <summary>The whole profile, and its worst day</summary>
          <Explanation sections={profile.sections} />
        </details>
      )}
      <p class="quiet">
        Added by <Name who={agent.created_by} />, {clock.moment(agent.created_at)}. {isLive && lasts}
      </p>
    </Card>
  );
}

export function Agent({ id }: Route) {
  const loaded = useLoad<ShownAgent>(`agents/${id}`, { live: true });
  return (
    <Screen title={loaded.data ? <Name who={loaded.data} /> : "Agent"} back={[link("agents"), "Agents"]}>
      <Await loaded={loaded}>
        {(agent) => (
          <>
            <Presence agent={agent} />
            <Controls agent={agent} onChange={loaded.reload} />
            <div class="columns">
              {agent.meters.length > 0 && (
                <Card title="What is left of its limits">
                  <UsedFirst meters={agent.meters} />
                  <p class="quiet">Agents with the same profile share these, unless a limit says “for each agent”.</p>
                </Card>
              )}
              <Powers agent={agent} />
            </div>
          </>
        )}
      </Await>
    </Screen>
  );
}
