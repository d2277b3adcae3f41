import { useLoad } from "./lib/load";
import { link, withQuery } from "./lib/route";
import { useSession } from "./lib/session";
import type { ActivityPage, Field, LimitGroup } from "./lib/types";
import { profileName } from "./lib/words";
import { Chart } from "./parts/Chart";
import { Entries } from "./parts/Entries";
import { Fields } from "./parts/Fields";
import { Meters } from "./parts/Meters";
import { Periods } from "./parts/Periods";
import { Await, Card, Screen } from "./parts/Screen";

type TileProps = { href: string; figure?: number; text: string; tone: string };

function Tile({ href, figure, text, tone }: TileProps) {
  return (
    <a class={figure ? `tile ${tone}` : "tile"} href={href}>
      <strong>{figure?.toLocaleString("en") ?? "–"}</strong>
      {text}
    </a>
  );
}

function Money({ money, limits }: { money: Field[]; limits: LimitGroup[] }) {
  return (
    <>
      {money.length === 0 ? (
        <p class="quiet">No agent with a profile has moved money today.</p>
      ) : (
        <div class="totals">
          <Fields fields={money} />
        </div>
      )}
      {limits.map((group) => (
        <div key={group.profile} class="stack tight">
          <h3>{group.profile ? profileName(group.profile) : "All agents"}</h3>
          <Meters meters={group.meters} />
        </div>
      ))}
      <a href={link("limits")}>All limits</a>
    </>
  );
}

export function Overview() {
  const { status } = useSession();
  const today = useLoad<ActivityPage>(withQuery("activity", { period: "today", limit: 1 }));
  const changes = useLoad<ActivityPage>(withQuery("activity", { period: "today", show: "changed", limit: 5 }));
  const money = useLoad<{ money: Field[]; limits: LimitGroup[] }>("overview");
  return (
    <Screen title="Today">
      <Periods current={0} />
      <div class="tiles">
        <Tile href={link("approvals")} figure={status?.waiting} text="waiting for your approval" tone="warn" />
        <Tile
          href={link("activity", { show: "unknown", period: "all" })}
          figure={status?.unknown}
          text="to check in the store, from any day"
          tone="bad"
        />
      </div>
      <div class="columns">
        <Card title="Activity today">
          <Await loaded={today}>
            {({ bars, entries }) =>
              bars && entries.length > 0 ? (
                <Chart bars={bars} hourly linkTo={(show) => link("activity", { period: "today", show })} />
              ) : (
                <p class="quiet">Nothing has happened yet today.</p>
              )
            }
          </Await>
        </Card>
        <Card title="Money moved">
          <Await loaded={money}>{(data) => <Money {...data} />}</Await>
        </Card>
      </div>
      <h2>Latest changes by agents</h2>
      <Await loaded={changes}>
        {({ entries, more }) => (
          <>
            {entries.length > 0 ? <Entries entries={entries} /> : <p class="quiet">None so far today.</p>}
            {more && <a href={link("activity", { period: "today", show: "changed" })}>All of today's changes</a>}
          </>
        )}
      </Await>
    </Screen>
  );
}
