import { useLoad } from "./lib/load";
import { go, link, numberIn, type Route, withQuery } from "./lib/route";
import { useSession } from "./lib/session";
import type { Agent } from "./lib/types";
import { profileName, useClock } from "./lib/words";
import { Meters } from "./parts/Meters";
import { agentMarks } from "./parts/marks";
import { Pager, pageSize } from "./parts/Pager";
import { Row, Rows } from "./parts/Rows";
import { Await, Empty, Screen } from "./parts/Screen";
import { Badge, Name } from "./parts/Text";

export function Role({ agent }: { agent: Agent }) {
  if (!agent.profile) {
    return <p>Has no profile, so it has no limits of its own.</p>;
  }
  return (
    <p>
      <strong>{profileName(agent.profile)}.</strong> {agent.description}
    </p>
  );
}

export function Presence({ agent }: { agent: Agent }) {
  const clock = useClock();
  const allPaused = useSession().status?.paused && agent.status === "active" && agent.writes;
  return (
    <p class="byline">
      <Badge mark={allPaused ? ["Paused with all", "bad"] : agentMarks[agent.status]} />
      <span>
        {!agent.writes && "Only reads. "}
        {agent.last_acted ? `Last active ${clock.moment(agent.last_acted)}` : "Has done nothing yet"}
      </span>
    </p>
  );
}

function AgentRow({ agent }: { agent: Agent }) {
  const [nearest] = agent.meters.filter((meter) => meter.share).sort((a, b) => (b.share ?? 0) - (a.share ?? 0));
  return (
    <Row href={link(`agents/${agent.id}`)}>
      <p class="headline">
        <Name who={agent} />
      </p>
      <Role agent={agent} />
      {nearest && <Meters meters={[nearest]} />}
      {nearest?.shared && <p class="quiet">All agents with this profile share that limit.</p>}
      <Presence agent={agent} />
    </Row>
  );
}

export function Agents({ params }: Route) {
  const { viewer } = useSession();
  const offset = numberIn(params, "offset");
  const loaded = useLoad<{ agents: Agent[]; total: number }>(withQuery("agents", { offset, limit: pageSize }));
  const add = viewer.person && (
    <a class="button primary" href={link("agents/new")}>
      Add an agent
    </a>
  );
  return (
    <Screen title="Agents" action={add}>
      <Await loaded={loaded}>
        {({ agents, total }) => (
          <>
            {agents.length === 0 ? (
              <Empty title="No agents yet">
                Add one to give an assistant its own key, with limits that you choose.
              </Empty>
            ) : (
              <Rows>
                {agents.map((agent) => (
                  <AgentRow key={agent.id} agent={agent} />
                ))}
              </Rows>
            )}
            <Pager offset={offset} more={offset + pageSize < total} onTurn={(to) => go("agents", { offset: to })} />
          </>
        )}
      </Await>
    </Screen>
  );
}
