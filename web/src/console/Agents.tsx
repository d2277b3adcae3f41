import { useLoad } from "./lib/load";
import { useNewKey } from "./lib/newKey";
import { go, link, numberIn, type Route, withQuery } from "./lib/route";
import { useSession } from "./lib/session";
import type { Agent } from "./lib/types";
import { profileName, useClock } from "./lib/words";
import { Copyable } from "./parts/Copyable";
import { Meters } from "./parts/Meters";
import { agentMarks } from "./parts/marks";
import { Pager, pageSize } from "./parts/Pager";
import { Row, Rows } from "./parts/Rows";
import { Await, Card, Empty, Screen } from "./parts/Screen";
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

function ChatApps({ url }: { url?: string }) {
  return (
    <Card title={url ? undefined : "Chat apps"}>
      {url && <Copyable title="Address for chat apps" text={url} />}
      <p class="quiet">
        {url
          ? "In an app such as Claude or ChatGPT, add a connector with this address. You then sign in and choose what it may do. It needs no key."
          : "An app such as Claude or ChatGPT cannot connect yet. Ask whoever runs this server to give it a public address."}
      </p>
    </Card>
  );
}

type Page = { agents: Agent[]; total: number; may_add: boolean; chat_url?: string };

export function Agents({ params }: Route) {
  const [uncopied] = useNewKey();
  const offset = numberIn(params, "offset");
  const loaded = useLoad<Page>(withQuery("agents", { offset, limit: pageSize }));
  const add = loaded.data?.may_add && (
    <a class="button primary" href={link("agents/new")}>
      Add an agent
    </a>
  );
  return (
    <Screen title="Agents" action={add}>
      {uncopied && (
        <p class="notice">
          The key for {uncopied.name} is still waiting to be copied. <a href={link("agents/new")}>Show the key</a>
        </p>
      )}
      <Await loaded={loaded}>
        {({ agents, total, chat_url }) => (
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
            <ChatApps url={chat_url} />
          </>
        )}
      </Await>
    </Screen>
  );
}
