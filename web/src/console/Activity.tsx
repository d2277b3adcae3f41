import { useLoad } from "./lib/load";
import { choiceIn, go, link, numberIn, type Query, type Route, withQuery } from "./lib/route";
import { useSession } from "./lib/session";
import type { ActivityPage, Actor } from "./lib/types";
import { Chart, categories } from "./parts/Chart";
import { Entries, News } from "./parts/Entries";
import { Export } from "./parts/Export";
import { Pager, pageSize } from "./parts/Pager";
import { Await, Card, Empty, Screen } from "./parts/Screen";
import { Search } from "./parts/Search";
import { Select } from "./parts/Select";

const periods = { today: "Today", "7d": "Last 7 days", "30d": "Last 30 days", all: "All time" };
const shows = { all: "Everything", ...categories };

function plainName({ name, claimed, origin }: Actor): string {
  return `${claimed ? `“${name}”` : name}${origin ? ` (${origin})` : ""}`;
}

function callerOptions(callers: Actor[], chosen: string): [string, string][] {
  const options = callers.map((who): [string, string] => [who.id, plainName(who)]);
  const isListed = !chosen || callers.some(({ id }) => id === chosen);
  return [["", "Everyone"], ...options, ...(isListed ? [] : [[chosen, "Somebody else"] as [string, string]])];
}

export function Activity({ params }: Route) {
  const { viewer } = useSession();
  const filter = {
    period: choiceIn(params, "period", periods, "7d"),
    show: choiceIn(params, "show", shows, "all"),
    caller: params.get("caller") ?? "",
    q: params.get("q") ?? "",
  };
  const page = { offset: numberIn(params, "offset"), up_to: numberIn(params, "up_to") };
  const loaded = useLoad<ActivityPage>(withQuery("activity", { ...filter, ...page, limit: pageSize }), { live: false });
  const callers = useLoad<Actor[]>("callers");
  const change = (query: Query) => go("activity", { ...filter, ...query });
  const undo = filter.caller && viewer.person && (
    <a class="button" href={link("undo", { caller: filter.caller })}>
      Undo their changes
    </a>
  );
  return (
    <Screen title="Activity" action={undo}>
      <Search label="Order number or SKU" text={filter.q} onSearch={(q) => change(q ? { q, period: "all" } : { q })} />
      <div class="filters">
        <Select
          label="When"
          value={filter.period}
          options={Object.entries(periods)}
          onChoose={(period) => change({ period })}
        />
        <Select
          label="What"
          value={filter.show}
          options={Object.entries(shows)}
          onChoose={(show) => change({ show })}
        />
        <Select
          label="Who"
          value={filter.caller}
          options={callerOptions(callers.data ?? [], filter.caller)}
          onChoose={(caller) => change({ caller })}
        />
      </div>
      <Await loaded={loaded}>
        {({ entries, bars, more, up_to }) => (
          <>
            {bars && entries.length > 0 && (
              <Card>
                <Chart
                  bars={bars}
                  hourly={filter.period === "today"}
                  linkTo={(show) => link("activity", { ...filter, show })}
                />
              </Card>
            )}
            {entries.length > 0 ? (
              <Entries entries={entries} />
            ) : (
              <Empty title="Nothing matches">
                <a href={link("activity", { period: "all" })}>Show all activity</a>
              </Empty>
            )}
            <Pager offset={page.offset} more={more} onTurn={(offset) => change({ offset, up_to })} />
            {entries.length > 0 && <Export filter={{ ...filter, up_to }} />}
            <News upTo={up_to} onShow={() => (page.up_to ? change({}) : loaded.reload())} />
          </>
        )}
      </Await>
    </Screen>
  );
}
