import { useState } from "preact/hooks";
import { Consequences } from "./approval/Consequences";
import { Decision } from "./approval/Decision";
import { Asked, Effects } from "./approval/Effects";
import { Standing } from "./approval/Standing";
import { useSelection } from "./approval/selection";
import { useAct, useLoad } from "./lib/load";
import { link, type Route, withQuery } from "./lib/route";
import { useSession } from "./lib/session";
import type { Review, Run } from "./lib/types";
import { useClock } from "./lib/words";
import { Fields } from "./parts/Fields";
import { approvalMarks } from "./parts/marks";
import { pageSize } from "./parts/Pager";
import { Await, Card, PanelLink, Problem, Screen } from "./parts/Screen";
import { Badge, Name, Sentence, Theirs } from "./parts/Text";

export function Approval({ id }: Route) {
  const { api } = useSession();
  const clock = useClock();
  const [offset, setOffset] = useState(0);
  const [run, setRun] = useState<Run>();
  const act = useAct();
  const path = withQuery(`approvals/${id}/review`, { offset, limit: pageSize });
  const loaded = useLoad<Review>(path, { live: true });
  const selection = useSelection(loaded.data?.choice);

  async function answer(verb: string, body: object, onTaken: () => void) {
    setRun(undefined);
    await act.run(async () => {
      setRun((await api<{ run?: Run }>(`approvals/${id}/${verb}`, body)).run);
      onTaken();
      selection.set([]);
    });
    await loaded.reload();
  }

  const title = loaded.data ? <Sentence text={loaded.data.approval.headline} /> : "Approval";
  return (
    <Screen title={title} back={[link("approvals"), "Approvals"]}>
      <Await loaded={loaded}>
        {(review) => (
          <>
            <p class="byline">
              <Badge mark={approvalMarks[review.approval.status]} />
              <span>
                Asked by <Name who={review.approval.agent} />, {clock.moment(review.approval.requested_at)}
                {review.approval.customer && (
                  <>
                    , for <Theirs text={review.approval.customer} />
                  </>
                )}
              </span>
            </p>
            <Problem text={act.problem} />
            <Standing review={review} run={run} />
            <div class="columns">
              <div class="stack">
                <Card>
                  <Consequences review={review} withWhy />
                </Card>
                <Asked review={review} />
              </div>
              {review.record.length > 0 && (
                <div class="record">
                  <Card title={review.fresh ? "As it is now" : "As it was when the agent asked"}>
                    <Fields fields={review.record} />
                    <PanelLink href={review.panel} />
                  </Card>
                </div>
              )}
              <Decision review={review} selection={selection} onAnswer={answer} />
              <Effects review={review} selection={selection} offset={offset} onTurn={setOffset} />
            </div>
          </>
        )}
      </Await>
    </Screen>
  );
}
