import { useState } from "preact/hooks";
import { useSession } from "../lib/session";
import { keep, recall } from "../lib/storage";
import type { Review } from "../lib/types";
import { count, useClock } from "../lib/words";
import { type Answer, Confirm } from "../parts/Confirm";
import { Fields } from "../parts/Fields";
import { Card } from "../parts/Screen";
import { Sentence, Theirs } from "../parts/Text";
import { Consequences } from "./Consequences";
import { Since, Unchecked } from "./Standing";
import { listRows, type Selection } from "./selection";

type Props = {
  review: Review;
  selection: Selection;
  busy: boolean;
  without: (review: Review, leftOut: number[]) => Promise<Review | undefined>;
  onAnswer: (verb: string, body: object, onTaken: () => void) => Promise<void>;
};

/** The dialog keeps the review that it was opened on. That is what a yes names, whatever arrives meanwhile. */
type Question = { verb: "approve" | "deny" | "withdraw"; review: Review; leftOut: number[] };

const figure = (n: number) => n.toLocaleString("en");

function approveText({ choice }: Review, leftOut: number[]): string {
  if (!choice) {
    return "Approve";
  }
  const all = figure(choice.rows);
  return leftOut.length > 0 ? `Approve ${figure(choice.rows - leftOut.length)} of ${all}` : `Approve all ${all}`;
}

const meanings = {
  deny: "Nothing is changed, and the agent cannot ask for the same again until this request would have expired.",
  withdraw: "The request goes back to waiting, and the agent cannot run it.",
};

type AskProps = { question: Question; send: (body?: object) => Promise<void>; onClose: () => void };

function Ask({ question: { verb, review, leftOut }, send, onClose }: AskProps) {
  const { approval, seen } = review;
  const what = (
    <p class="headline">
      {verb === "approve" && leftOut.length > 0 && !review.fresh && "A part of: "}
      <Sentence text={approval.headline} />
      {approval.customer && (
        <>
          , for <Theirs text={approval.customer} />
        </>
      )}
    </p>
  );
  if (verb !== "approve") {
    const text = verb === "deny" ? "Deny" : "Withdraw";
    const title = verb === "deny" ? "Deny this request?" : "Withdraw the approval?";
    return (
      <Confirm title={title} answers={[{ text, look: "danger", act: () => send() }]} onClose={onClose}>
        {what}
        <p class="quiet">{meanings[verb]}</p>
      </Confirm>
    );
  }
  const isPart = leftOut.length > 0;
  const yes = { seen, leave_out: isPart ? leftOut : undefined };
  const now: Answer = { text: "Approve and run now", look: "primary", act: () => send({ ...yes, run: true }) };
  const later: Answer = { text: "Approve, and let the agent run it", act: () => send(yes) };
  const title = isPart ? `${approveText(review, leftOut)} rows?` : "Approve this?";
  const answers = approval.sensitive ? [later] : approval.status === "approved" ? [now] : [now, later];
  const tick = review.money ? "I have checked the amounts" : undefined;
  return (
    <Confirm title={title} tick={tick} answers={answers} onClose={onClose}>
      {what}
      {isPart && (
        <p class="notice">
          You are leaving out {listRows(leftOut)}. The agent is told, and cannot ask for the same again until this
          request expires.
        </p>
      )}
      {review.totals.length > 0 && <Fields fields={review.totals} />}
      <Unchecked review={review} />
      <Since review={review} />
      <Consequences review={review} />
    </Confirm>
  );
}

export function Decision({ review, selection, busy, without, onAnswer }: Props) {
  const { viewer } = useSession();
  const clock = useClock();
  const { approval } = review;
  const draft = `note ${viewer.id} ${approval.id}`;
  const [note, setNote] = useState(() => recall(draft));
  const [question, setQuestion] = useState<Question>();
  const { rows = 0, causes = [] } = review.choice ?? {};
  const canApprove = Boolean(review.seen) && (rows === 0 || selection.leftOut.length < rows);
  // A row that the person has ticked stays out.
  const withCauses = [...new Set([...causes, ...selection.leftOut])].sort((a, b) => a - b);

  async function ask(verb: Question["verb"], leftOut = selection.leftOut) {
    if (busy) {
      return;
    }
    // A request that could not be checked again has no totals to correct.
    const shown = verb === "approve" && leftOut.length > 0 && review.fresh ? await without(review, leftOut) : review;
    setQuestion(shown && { verb, review: shown, leftOut });
  }

  function askWithoutCauses() {
    selection.set(withCauses);
    ask("approve", withCauses);
  }

  function write(text: string) {
    setNote(text);
    keep(draft, text);
  }

  const waits = approval.status === "waiting";
  const whyNot = viewer.person
    ? "You cannot answer this one. It takes somebody who did not ask for it, and who could make the change in the store."
    : "You are signed in with a token, so you can look but not answer.";
  const choices = (
    <>
      {waits && (
        <label>
          Note (optional)
          <span class="quiet hint">It is kept with your answer. The agent reads it only if you deny.</span>
          <textarea rows={2} maxLength={400} value={note} onInput={(event) => write(event.currentTarget.value)} />
        </label>
      )}
      {selection.isLost && (
        <p class="notice" role="alert">
          The list of rows has changed, so nothing is left out any more. Tick the rows again.
        </p>
      )}
      <div class="buttons even in-reach">
        <button type="button" aria-busy={busy} onClick={() => ask(waits ? "deny" : "withdraw")}>
          {waits ? "Deny" : "Withdraw"}
        </button>
        {(waits || !approval.sensitive) && (
          <button type="button" class="primary" disabled={!canApprove} aria-busy={busy} onClick={() => ask("approve")}>
            {waits ? approveText(review, selection.leftOut) : "Run it now"}
          </button>
        )}
      </div>
      {causes.length > 0 && (
        <>
          <p>{count(causes.length, "row")} caused the hold, and can be left out.</p>
          <button type="button" disabled={!review.seen || withCauses.length === rows} onClick={askWithoutCauses}>
            Approve the other {figure(rows - withCauses.length)}
          </button>
        </>
      )}
      <p class="quiet">
        {review.would === "run" && "It is within the shop's rules once approved; the store has the last word. "}
        {approval.sensitive && "It has private details that were not kept, so only the agent can run it. "}
        It expires {clock.moment(approval.expires_at)}.
      </p>
    </>
  );
  return (
    <>
      {(waits || approval.status === "approved") && (
        <Card title="Your answer">{approval.cannot_decide ? <p>{whyNot}</p> : choices}</Card>
      )}
      {question && (
        <Ask
          question={question}
          send={(body) => onAnswer(question.verb, { ...body, note: note || undefined }, () => write(""))}
          onClose={() => setQuestion(undefined)}
        />
      )}
    </>
  );
}
