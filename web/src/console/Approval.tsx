import { useState } from "preact/hooks";
import { Consequences } from "./approval/Consequences";
import { Decision } from "./approval/Decision";
import { Asked, Effects } from "./approval/Effects";
import { Next, Standing } from "./approval/Standing";
import { useSelection } from "./approval/selection";
import { explain } from "./lib/api";
import { useAct, useLoad } from "./lib/load";
import { link, type Route, withQuery } from "./lib/route";
import { useSession } from "./lib/session";
import type { Rest, Review, Run } from "./lib/types";
import { useClock } from "./lib/words";
import { Fields } from "./parts/Fields";
import { markOfApproval } from "./parts/marks";
import { pageSize } from "./parts/Pager";
import { Await, Card, PanelLink, Problem, Screen } from "./parts/Screen";
import { Badge, Name, Sentence, Theirs } from "./parts/Text";

const reloadWait = 2000;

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
    // If the server hangs, the dialog must close all the same.
    await Promise.race([loaded.reload(), new Promise((resolve) => setTimeout(resolve, reloadWait))]);
  }

  /** Returns the review as it is without some rows, or nothing if that could not be worked out. */
  async function without(review: Review, leftOut: number[]): Promise<Review | undefined> {
    let rest: Rest | undefined;
    await act.run(async () => {
      rest = await api<Rest>(`approvals/${id}/totals`, { seen: review.seen, leave_out: leftOut }).catch((error) => {
        // Nothing was asked to change, so there is no doubt to warn of.
        throw new Error(explain(error));
      });
    });
    if (!rest) {
      scrollTo(0, 0);
      loaded.reload();
      return undefined;
    }
    const { headline, undoable, stays, notices, ...impact } = rest;
    return { ...review, ...impact, approval: { ...review.approval, headline, undoable, stays, notices } };
  }

  const title = loaded.data ? <Sentence text={loaded.data.approval.headline} /> : "Approval";
  return (
    <Screen title={title} back={[link("approvals"), "Approvals"]}>
      <Await loaded={loaded}>
        {(review) => (
          <>
            <p class="byline">
              <Badge mark={markOfApproval(review.approval)} />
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
              <Decision review={review} selection={selection} busy={act.busy} without={without} onAnswer={answer} />
              <Effects review={review} selection={selection} offset={offset} onTurn={setOffset} />
            </div>
            {review.approval.status === "waiting" && <Next review={review} text="Skip to the next" />}
          </>
        )}
      </Await>
    </Screen>
  );
}
