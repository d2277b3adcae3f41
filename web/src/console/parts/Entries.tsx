import { link } from "../lib/route";
import { useSession } from "../lib/session";
import type { Entry, Outcome, Verdict } from "../lib/types";
import { count, useClock } from "../lib/words";
import { Row, Rows } from "./Rows";
import { Badge, LeftOut, type Mark, Name, Sentence } from "./Text";

const marks: Record<Outcome, Mark> = {
  ok: ["Done", "good"],
  pending: ["Under way", "info"],
  error: ["Refused", "plain"],
  unknown: ["Stopped", "warn"],
  partial: ["Partly done", "warn"],
  held: ["Held for approval", "warn"],
  dry_run: ["Only a trial", "plain"],
  replayed: ["A repeat", "plain"],
};

const answers: Record<Verdict, Mark> = {
  waiting: marks.held,
  approved: ["Held, then approved", "info"],
  denied: ["Held, then denied", "plain"],
  lapsed: ["Held, never answered", "plain"],
};

export function markOf(entry: Entry): Mark {
  if (entry.answer) {
    return answers[entry.answer];
  }
  if (entry.unknown > 0) {
    return [entry.plan ? `${count(entry.unknown, "change")} to check` : "Did it happen?", "bad"];
  }
  if (entry.undone > 0) {
    return [entry.undone < entry.made ? "Partly undone" : "Undone", "info"];
  }
  if (entry.outcome === "error" && entry.settler) {
    return ["Did not happen", "plain"];
  }
  if (entry.outcome === "error" && entry.parent) {
    return ["Failed, as part of a job", "warn"];
  }
  if (entry.outcome === "ok" && entry.category === "people") {
    return entry.automatic ? ["Automatic", "warn"] : ["By a person", "info"];
  }
  return entry.outcome === "ok" && entry.category === "reads" ? ["Only looked", "plain"] : marks[entry.outcome];
}

export function Entries({ entries }: { entries: Entry[] }) {
  const clock = useClock();
  return (
    <Rows>
      {entries.map((entry) => (
        <Row key={entry.id} href={link(`activity/${entry.id}`)} look={entry.unknown > 0 ? "urgent" : undefined}>
          <p class="headline">
            <Sentence text={entry.headline} />
          </p>
          {entry.examples && (
            <p class="quiet examples">
              <Sentence text={entry.examples} />
            </p>
          )}
          <LeftOut summary={entry.left_out_summary} />
          {entry.why && <p class="quiet">{entry.why}</p>}
          <p class="byline">
            <Badge mark={markOf(entry)} />
            <span>
              <Name who={entry.who} />, {clock.moment(entry.at)}
            </span>
          </p>
        </Row>
      ))}
    </Rows>
  );
}

/** Floats over the page, so that the list stays where it is until the person asks. */
export function News({ upTo, onShow }: { upTo: number; onShow: () => void }) {
  const head = useSession().status?.head ?? 0;
  return head > upTo ? (
    <button type="button" class="primary news" onClick={onShow}>
      Show new activity
    </button>
  ) : null;
}
