import { useMemo, useState } from "preact/hooks";
import { codeOf, longJob } from "./lib/api";
import { useAct, useLoad } from "./lib/load";
import { choiceIn, go, link, numberIn, type Route } from "./lib/route";
import { useSession } from "./lib/session";
import type { Actor, UndoList, UndoReport } from "./lib/types";
import { count, useClock } from "./lib/words";
import { Confirm } from "./parts/Confirm";
import { Pager, pageSize } from "./parts/Pager";
import { Row, Rows } from "./parts/Rows";
import { Await, Empty, Problem, Screen } from "./parts/Screen";
import { Select } from "./parts/Select";
import { Name, Sentence } from "./parts/Text";

const hours = { "1": "The last hour", "6": "The last 6 hours", "24": "The last 24 hours", "168": "The last 7 days" };

const lists: [list: UndoList, before: string, after: string][] = [
  ["conflicts", "Will be left, in whole or in part", "Left, in whole or in part"],
  ["permanent", "Cannot be undone", "Could not be undone"],
  ["undone", "Will be undone", "Undone"],
  ["already", "Put back already", "Put back already"],
];

function Report({ report, done }: { report: UndoReport; done?: boolean }) {
  return (
    <>
      {lists
        .filter(([list]) => report[list].length > 0)
        .map(([list, before, after]) => (
          <section key={list} class={`stack tight ${list}`}>
            <h2>
              {done ? after : before} ({report.counts[list].toLocaleString("en")})
            </h2>
            <Rows>
              {report[list].map((item) => (
                <Row key={item.row} href={link(`activity/${item.row}`)}>
                  <p class="headline">
                    <Sentence text={item.summary} />
                  </p>
                  {item.why && <p class="quiet">{item.why}</p>}
                </Row>
              ))}
            </Rows>
            {done && report.counts[list] > report[list].length && (
              <p class="quiet">And {report.counts[list] - report[list].length} more.</p>
            )}
          </section>
        ))}
    </>
  );
}

/** Counts the changes that are put back, in whole or in part. */
function takenBack({ counts }: UndoReport): number {
  return counts.undone + counts.in_part;
}

const outdated = "Something changed while you were looking, so nothing was undone. Check the list again.";

function Preview({ selection }: { selection: object }) {
  const { api } = useSession();
  const act = useAct();
  // Later pages carry the first one's code, so that no newer change slips in among those already read.
  const [page, setPage] = useState<{ offset: number; preview?: string }>({ offset: 0 });
  const { offset } = page;
  const [asked, setAsked] = useState<UndoReport>();
  const [result, setResult] = useState<UndoReport>();
  const preview = useLoad<UndoReport>("undo", { body: { ...selection, dry_run: true, limit: pageSize, ...page } });

  async function undo() {
    try {
      setResult(await api<UndoReport>("undo", { ...selection, preview: asked?.preview, limit: pageSize }, longJob));
    } catch (error) {
      if (codeOf(error) !== "changed_since") {
        throw error;
      }
      await (page.preview ? setPage({ offset: 0 }) : preview.reload());
      throw new Error(outdated);
    }
  }

  function offer(report: UndoReport) {
    const { undone, conflicts, permanent, already, in_part: inPart } = report.counts;
    const size = takenBack(report);
    const longest = Math.max(undone, conflicts, permanent, already);
    if (longest === 0) {
      return <Empty title="Nothing to undo">No change is left from that time.</Empty>;
    }
    return (
      <>
        <div class="card spread wrap">
          <p>
            <strong>{size > 0 ? `${count(size, "change")} will be undone.` : "None of this can be undone now."}</strong>{" "}
            {inPart > 0 && `Of those, ${inPart.toLocaleString("en")} only in part. `}
            {size > 0 && "Nothing has been changed yet."}
          </p>
          {size > 0 && (
            <button type="button" class="primary" disabled={preview.loading} onClick={() => setAsked(report)}>
              Undo
            </button>
          )}
        </div>
        <Report report={report} />
        <Pager
          offset={offset}
          more={longest > offset + pageSize}
          onTurn={(offset) => setPage({ offset, preview: report.preview })}
        />
      </>
    );
  }

  return (
    <>
      <Problem text={act.problem} />
      {result ? (
        <>
          <p class={result.stopped ? "notice" : "notice good"} role="status">
            {count(takenBack(result), "change was", "changes were")} undone.{" "}
            {result.stopped && "It stopped before the end. Open this page again to go on."}
          </p>
          <Report report={result} done />
        </>
      ) : (
        <Await loaded={preview}>{offer}</Await>
      )}
      {asked && (
        <Confirm
          title={`Undo ${count(takenBack(asked), "change")}?`}
          tick="I have checked the list"
          answers={[{ text: "Undo now", look: "primary", act: () => act.run(undo) }]}
          onClose={() => setAsked(undefined)}
        >
          <p class="quiet">What somebody has changed since stays as it is. An undo cannot itself be undone.</p>
        </Confirm>
      )}
    </>
  );
}

function OfCaller({ caller, params }: { caller: string; params: URLSearchParams }) {
  const clock = useClock();
  const who = useLoad<Actor[]>("callers").data?.find(({ id }) => id === caller);
  const span = choiceIn(params, "hours", hours, "1");
  const given = Date.parse(params.get("since") ?? "");
  const since = useMemo(() => new Date(given || Date.now() - Number(span) * 3_600_000).toISOString(), [given || span]);
  return (
    <>
      <p>
        All that {who ? <Name who={who} /> : "they"} changed since {clock.moment(since)}. If they are still at work,
        pause them first.
      </p>
      {!given && (
        <div class="filters">
          <Select
            label="How far back"
            value={span}
            options={Object.entries(hours)}
            onChoose={(hours) => go("undo", { caller, hours })}
          />
        </div>
      )}
      <Preview key={caller + since} selection={{ caller, since }} />
    </>
  );
}

export function Undo({ params }: Route) {
  const row = numberIn(params, "row");
  const caller = params.get("caller") ?? "";
  return (
    <Screen title="Undo" back={[row ? link(`activity/${row}`) : link("activity"), "Activity"]}>
      {caller ? <OfCaller caller={caller} params={params} /> : <Preview key={row} selection={{ row }} />}
    </Screen>
  );
}
