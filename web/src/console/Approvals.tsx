import { useRef } from "preact/hooks";
import { useLoad } from "./lib/load";
import { go, link, numberIn, type Route, withQuery } from "./lib/route";
import { useSession } from "./lib/session";
import type { Approval } from "./lib/types";
import { count, useClock } from "./lib/words";
import { markOfApproval } from "./parts/marks";
import { Pager, pageSize } from "./parts/Pager";
import { Row, Rows } from "./parts/Rows";
import { Await, Empty, Screen, Tabs } from "./parts/Screen";
import { Badge, LeftOut, Name, Sentence, Theirs } from "./parts/Text";

function ApprovalRow({ approval, gone }: { approval: Approval; gone?: boolean }) {
  const clock = useClock();
  const waits = approval.status === "waiting";
  return (
    <Row href={link(`approvals/${approval.id}`)} look={gone ? "gone" : undefined}>
      <p class="headline">
        <Sentence text={approval.headline} />
      </p>
      {approval.customer && (
        <p>
          For <Theirs text={approval.customer} />
        </p>
      )}
      {waits && <p class="quiet">{approval.why.join(" ")}</p>}
      {approval.failure && <p class="quiet">{approval.failure.why}</p>}
      <LeftOut summary={approval.left_out_summary} />
      <p class="byline">
        <span class={waits ? "steady" : undefined}>
          <Badge mark={gone ? ["Closed", "plain"] : markOfApproval(approval)} />
        </span>
        <span>
          <Name who={approval.agent} />, {clock.moment(approval.requested_at)}
        </span>
      </p>
    </Row>
  );
}

/** The oldest come first and a row keeps its place once answered, so new ones move nothing. */
function Waiting({ after }: { after: number }) {
  const query = { brief: true, order: "oldest", after, limit: pageSize + 1 };
  const loaded = useLoad<Approval[]>(withQuery("approvals", query), { live: true });
  const rows = useRef<Approval[]>([]);
  const waiting = loaded.data ?? [];
  const arrived = waiting.filter((approval) => !rows.current.some(({ id }) => id === approval.id));
  const latest = (row: Approval) => waiting.find(({ id }) => id === row.id) ?? row;
  // A yes that is withdrawn puts an older request back, which joins the end too.
  rows.current = [...rows.current.map(latest), ...arrived].slice(0, pageSize);
  const last = Math.max(0, ...rows.current.map(({ id }) => id));
  const more = waiting.some((approval) => approval.id > last);
  return (
    <Await loaded={loaded}>
      {() => (
        <>
          {rows.current.length === 0 ? (
            <Empty title={after ? "No later requests" : "Nothing is waiting for you"}>
              When an agent needs your approval, its request appears here by itself.
            </Empty>
          ) : (
            <Rows>
              {rows.current.map((row) => (
                <ApprovalRow key={row.id} approval={row} gone={!waiting.some(({ id }) => id === row.id)} />
              ))}
            </Rows>
          )}
          {(after > 0 || more) && (
            <p class="pager">
              {after > 0 ? (
                <a class="button" href={link("approvals")}>
                  Back to the oldest
                </a>
              ) : (
                <span />
              )}
              {more && (
                <a class="button" href={link("approvals", { after: last })}>
                  Later requests
                </a>
              )}
            </p>
          )}
        </>
      )}
    </Await>
  );
}

function Closed({ offset }: { offset: number }) {
  const loaded = useLoad<Approval[]>(
    withQuery("approvals", { brief: true, status: "closed", offset, limit: pageSize + 1 }),
  );
  return (
    <Await loaded={loaded}>
      {(approvals) => (
        <>
          {approvals.length === 0 ? (
            <Empty title="No earlier requests">Those that were answered, or ran out of time, are listed here.</Empty>
          ) : (
            <Rows>
              {approvals.slice(0, pageSize).map((approval) => (
                <ApprovalRow key={approval.id} approval={approval} />
              ))}
            </Rows>
          )}
          <Pager
            offset={offset}
            more={approvals.length > pageSize}
            onTurn={(to) => go("approvals", { show: "earlier", offset: to })}
          />
        </>
      )}
    </Await>
  );
}

export function Approvals({ params }: Route) {
  const waiting = useSession().status?.waiting ?? 0;
  const earlier = params.get("show") === "earlier";
  const after = numberIn(params, "after");
  return (
    <Screen title="Approvals">
      <Tabs
        label="Which requests"
        current={earlier ? 1 : 0}
        tabs={[
          [link("approvals"), count(waiting, "waiting", "waiting")],
          [link("approvals", { show: "earlier" }), "Earlier"],
        ]}
      />
      {earlier ? <Closed offset={numberIn(params, "offset")} /> : <Waiting key={after} after={after} />}
    </Screen>
  );
}
