import { useState } from "preact/hooks";
import { useAct, useLoad } from "./lib/load";
import { link, type Route, withQuery } from "./lib/route";
import { useSession } from "./lib/session";
import type { ActivityPage, EntryInFull } from "./lib/types";
import { useClock } from "./lib/words";
import { Confirm } from "./parts/Confirm";
import { Entries, markOf } from "./parts/Entries";
import { Fields, WhoseWords } from "./parts/Fields";
import { Pager, pageSize } from "./parts/Pager";
import { Await, Card, PanelLink, Problem, Screen } from "./parts/Screen";
import { Badge, LeftOut, Name, Sentence, Theirs } from "./parts/Text";

type Props = { entry: EntryInFull };

const findings = {
  ok: { text: "It happened", meaning: "It will count as done, and stays counted against the agent's limits." },
  error: {
    text: "It did not happen",
    meaning: "The agent may then try it again. If it did happen, it would be done twice.",
  },
};

function Settle({ entry, onSettled }: Props & { onSettled: () => Promise<void> }) {
  const { api } = useSession();
  const act = useAct();
  const [outcome, setOutcome] = useState<keyof typeof findings>();
  const settle = () => act.run(() => api(`audit/${entry.id}/resolve`, { outcome })).then(onSettled);
  return (
    <>
      <Problem text={act.problem} />
      {entry.category === "unknown" && (
        <div class="notice bad stack">
          <strong>Nobody knows whether this happened</strong>
          <p>
            The store gave no clear answer.{" "}
            {entry.settling
              ? "This server is asking it, and will settle this within a few minutes if the store shows what happened."
              : "Look it up there, and then say what you found."}
          </p>
          {entry.advice && <p>{entry.advice.join(" ")}</p>}
          {entry.may_settle ? (
            <div class="buttons">
              {(["ok", "error"] as const).map((found) => (
                <button key={found} type="button" onClick={() => setOutcome(found)}>
                  {findings[found].text}
                </button>
              ))}
            </div>
          ) : (
            <p>That takes somebody who could make this change in the store.</p>
          )}
        </div>
      )}
      {outcome && (
        <Confirm
          title={`${findings[outcome].text}?`}
          tick="I have looked it up"
          answers={[{ text: "Confirm", look: "primary", act: settle }]}
          onClose={() => setOutcome(undefined)}
        >
          <p class="headline">
            <Sentence text={entry.headline} />
          </p>
          {entry.advice && <p>{entry.advice.join(" ")}</p>}
          <p class="quiet">{findings[outcome].meaning}</p>
        </Confirm>
      )}
    </>
  );
}

function Steps({ entry }: Props) {
  const [offset, setOffset] = useState(0);
  const loaded = useLoad<ActivityPage>(withQuery("activity", { parent: entry.id, offset, limit: pageSize }));
  return (
    <Await loaded={loaded}>
      {({ entries, more }) =>
        entries.length > 0 && (
          <>
            <h2>Each change</h2>
            <Entries entries={entries} />
            <Pager offset={offset} more={more} onTurn={setOffset} />
          </>
        )
      }
    </Await>
  );
}

function Related({ entry }: Props) {
  const { viewer } = useSession();
  const changedShop = ["changed", "partial"].includes(entry.category) && viewer.person;
  return (
    <div class="buttons">
      {entry.undoable > 0 && viewer.person && (
        <a class="button primary" href={link("undo", { row: entry.id })}>
          Undo…
        </a>
      )}
      {changedShop && (
        <a class="button" href={link("undo", { caller: entry.who.id, since: entry.at })}>
          Undo all they did from here on…
        </a>
      )}
      {entry.approval && <a href={link(`approvals/${entry.approval}`)}>See the approval</a>}
      {entry.parent && <a href={link(`activity/${entry.parent}`)}>See the whole job</a>}
      {entry.undoes && <a href={link(`activity/${entry.undoes}`)}>See what it took back</a>}
      <PanelLink href={entry.panel} />
    </div>
  );
}

function Details({ entry }: Props) {
  const clock = useClock();
  return (
    <p class="byline">
      <Badge mark={markOf(entry)} />
      <span>
        <Name who={entry.who} />, {clock.moment(entry.at)}
        {entry.approver && (
          <>
            . Approved by <Name who={entry.approver} />
          </>
        )}
        {entry.settler && (
          <>
            . Checked by <Name who={entry.settler} />
          </>
        )}
      </span>
    </p>
  );
}

export function Entry({ id }: Route) {
  const loaded = useLoad<EntryInFull>(`activity/${id}`, { live: true });
  const title = loaded.data ? <Sentence text={loaded.data.headline} /> : "Activity";
  return (
    <Screen title={title} back={[link("activity"), "Activity"]}>
      <Await loaded={loaded}>
        {(entry) => (
          <>
            <Details entry={entry} />
            <Settle entry={entry} onSettled={loaded.reload} />
            {entry.examples && !entry.plan && (
              <p>
                <Sentence text={entry.examples} />
              </p>
            )}
            {entry.evidence && <p class="notice info evidence">This server asked the store. {entry.evidence}</p>}
            <LeftOut summary={entry.left_out_summary} />
            {(entry.why || entry.theirs) && (
              <p class="notice info">
                {entry.why ?? "Note:"} {entry.theirs && <Theirs text={entry.theirs} />}
              </p>
            )}
            {entry.changed.length > 0 && (
              <Card title="Before and after">
                <Fields fields={entry.changed} />
              </Card>
            )}
            {entry.changed.length === 0 && entry.sent.length > 0 && (
              <Card title="What was asked for">
                <Fields fields={entry.sent} />
                <WhoseWords fields={entry.sent}>Highlighted words are the agent's own.</WhoseWords>
              </Card>
            )}
            <Related entry={entry} />
            {entry.plan && <Steps entry={entry} />}
            <details>
              <summary>Technical details</summary>
              <pre>{JSON.stringify(entry.row, null, 2)}</pre>
            </details>
          </>
        )}
      </Await>
    </Screen>
  );
}
