import { useLoad } from "./lib/load";
import { go, link, numberIn, type Route, withQuery } from "./lib/route";
import type { Counter } from "./lib/types";
import { Gauge } from "./parts/Meters";
import { Pager, pageSize } from "./parts/Pager";
import { Row, Rows } from "./parts/Rows";
import { Await, Empty, Screen } from "./parts/Screen";
import { Search } from "./parts/Search";
import { Sentence } from "./parts/Text";

type Page = { text: string; counters: Counter[]; more: boolean };

export function Counters({ params }: Route) {
  const filter = { of: params.get("of") ?? "", q: params.get("q") ?? "" };
  const offset = numberIn(params, "offset");
  const loaded = useLoad<Page>(withQuery("counters", { ...filter, offset, limit: pageSize }));
  return (
    <Screen title={loaded.data?.text ?? "Limit"} back={[link("limits"), "Limits"]}>
      <Search label="Order number or SKU" text={filter.q} onSearch={(q) => go("limits/counters", { ...filter, q })} />
      <p class="quiet">Those with the least left come first.</p>
      <Await loaded={loaded}>
        {({ counters, more }) => (
          <>
            {counters.length === 0 ? (
              <Empty title={filter.q ? "Nothing matches" : "None of it is used"}>
                {filter.q && <a href={link("limits/counters", { of: filter.of })}>Show all</a>}
              </Empty>
            ) : (
              <Rows>
                {counters.map((counter) => (
                  <Row key={`${counter.row} ${counter.by}`} href={link(`activity/${counter.row}`)}>
                    <p class="headline">
                      <Sentence text={counter.by} />
                    </p>
                    {counter.last && (
                      <p class="quiet">
                        Latest: <Sentence text={counter.last} />
                      </p>
                    )}
                    <Gauge use={counter} />
                  </Row>
                ))}
              </Rows>
            )}
            <Pager offset={offset} more={more} onTurn={(to) => go("limits/counters", { ...filter, offset: to })} />
          </>
        )}
      </Await>
    </Screen>
  );
}
