import { link } from "../lib/route";
import { useSession } from "../lib/session";
import type { Approval, Review, Run } from "../lib/types";
import { count, useClock } from "../lib/words";
import { Fields } from "../parts/Fields";
import { Name, Sentence, Theirs } from "../parts/Text";

function hasChanged(review: Review): boolean {
  return review.since.length > 0 || review.changed > 0 || Boolean(review.earlier);
}

/** What has happened to the record since the agent asked. */
export function Since({ review }: { review: Review }) {
  return hasChanged(review) ? (
    <div class="notice stack tight since">
      <strong>This has changed since the agent asked</strong>
      {review.earlier && (
        <p>
          It first read: <Sentence text={review.earlier} />
        </p>
      )}
      {review.earlier_why && <p>It was first held for this: {review.earlier_why.join(" ")}</p>}
      {review.changed > 0 && (
        <p>The difference is in {count(review.changed, "change")}, marked at the top of the list.</p>
      )}
      {review.since.length > 0 && <Fields fields={review.since} />}
    </div>
  ) : null;
}

/** Warns that an open request is shown as it was held. */
export function Unchecked({ review: { would, approval } }: { review: Review }) {
  const isOpen = approval.status === "waiting" || approval.status === "approved";
  return isOpen && would === "unchecked" ? (
    <div class="notice stack tight unchecked">
      <strong>This was not checked again</strong>
      <p>
        {approval.sensitive && "The request has private details that were not kept. "}
        The figures here are from when the agent asked, and may have changed. Look in the store before you approve.
      </p>
    </div>
  ) : null;
}

export function Next({ review, text, look }: { review: Review; text: string; look?: "primary" }) {
  const waiting = useSession().status?.waiting ?? 0;
  const others = Math.max(1, waiting - Number(review.approval.status === "waiting"));
  return review.next ? (
    <div class="buttons">
      <a class={`button ${look ?? ""}`} href={link(`approvals/${review.next}`)}>
        {text} ({count(others, "waiting", "waiting")})
      </a>
    </div>
  ) : null;
}

/** Stays for as long as the latest try is one that failed. */
function Failure({ failure }: Pick<Approval, "failure">) {
  return failure ? (
    <div class="notice bad stack tight failure">
      <strong>
        {failure.is_partial ? "It was tried, and stopped part-way" : "It was tried, and did not go through"}
      </strong>
      <p>
        {failure.why} {failure.theirs && <Theirs text={failure.theirs} />}
      </p>
    </div>
  ) : null;
}

function Closed({ review }: { review: Review }) {
  const clock = useClock();
  const { status, decider, note, expires_at, agent_ended, left_out_summary, failure } = review.approval;
  const isDone = status === "used" && review.outcome === "ok";
  const states = {
    waiting: "",
    approved: `It runs when the agent asks again, until ${clock.moment(expires_at)}.`,
    used: isDone
      ? `${left_out_summary ? "The rest" : "It"} has been carried out.`
      : "It was started, and is not known to have finished.",
    denied: "Nothing was changed.",
    expired: agent_ended
      ? "The agent's access has ended, so this request is closed. Nothing was changed."
      : "It ran out of time, and nothing was changed.",
    outdated: "Things changed after the agent asked, so this request no longer counts. Nothing was changed.",
  };
  const afterFailure = {
    ...states,
    approved: `The approval stands until ${clock.moment(expires_at)}, so it can be tried again.`,
    used: "",
  };
  return (
    <p class={isDone ? "notice good" : "notice info"}>
      {decider && (
        <>
          {status === "denied" ? "Denied" : "Approved"} by <Name who={decider} />.{" "}
        </>
      )}
      {left_out_summary && <Sentence text={`Left out: ${left_out_summary}. `} />}
      {(failure ? afterFailure : states)[status]}{" "}
      {note && (
        <>
          Note: <Theirs text={note} />{" "}
        </>
      )}
      {review.row && <a href={link(`activity/${review.row}`)}>See what happened</a>}
    </p>
  );
}

/** Says where the approval stands, and the truth about what a yes would do. */
export function Standing({ review, run }: { review: Review; run?: Run }) {
  const { failure } = review.approval;
  const isToldBelow = failure && run?.theirs && run.theirs === failure.theirs;
  const successor = run?.held_as ?? review.successor;
  const isClosed = review.approval.status !== "waiting";
  return (
    <div class="stack standing" role="status">
      {run?.why && !isToldBelow && (
        <p class="notice bad">
          {run.why} {run.theirs && <Theirs text={run.theirs} />}
        </p>
      )}
      <Failure failure={failure} />
      {isClosed && <Closed review={review} />}
      {successor && (
        <p class="notice">
          A newer request has taken the place of this one. <a href={link(`approvals/${successor}`)}>Open it</a>
        </p>
      )}
      {review.would === "refuse" && (
        <div class="notice bad stack tight">
          <strong>It would not run now, even with your approval</strong>
          <p>
            {review.obstacles?.join(" ")} {review.theirs && <Theirs text={review.theirs} />}
          </p>
        </div>
      )}
      {isClosed && <Next review={review} text="Next request" look="primary" />}
      <Unchecked review={review} />
      <Since review={review} />
    </div>
  );
}
