import { useEffect, useRef } from "preact/hooks";
import { link } from "../lib/route";
import type { Adjustment, Judgement, PastWeek } from "../lib/types";
import { count, useClock } from "../lib/words";
import { Sentence } from "../parts/Text";

const was: Record<Judgement, string> = { run: "went through", hold: "needed a person", refuse: "was refused" };
const would: Record<Judgement, string> = { run: "go through", hold: "need a person", refuse: "be refused" };
const rows: [Judgement, string][] = [
  ["run", "Went through"],
  ["hold", "Needed a person"],
  ["refuse", "Refused"],
];

function Week({ week }: { week: PastWeek }) {
  const clock = useClock();
  if (Object.keys(week.was).length === 0) {
    return <p>There is no request of the last 7 days to judge it by.</p>;
  }
  return (
    <>
      <p>
        {week.changed === 0 ? "Nothing" : count(week.changed, "request")} would have gone another way. The most that
        agents asked of this limit was {week.peak}.
      </p>
      <table class="verdicts">
        <thead>
          <tr>
            <th scope="col">Requests</th>
            <th scope="col">As it was</th>
            <th scope="col">With this limit</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(([verdict, title]) => (
            <tr key={verdict}>
              <th scope="row">{title}</th>
              <td>{week.was[verdict] ?? 0}</td>
              <td>{week.now[verdict] ?? 0}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <ul class="meters">
        {week.examples.map((call) => (
          <li key={call.row}>
            <p>
              <Sentence text={call.headline} />
            </p>
            <p class="quiet">
              It {was[call.was]} {clock.moment(call.at)}, and would {would[call.now]}.{" "}
              <a href={link(`activity/${call.row}`)}>See it</a>
            </p>
          </li>
        ))}
      </ul>
      <p class="quiet">This assumes that agents ask for the same, and that you approve whatever would newly wait.</p>
    </>
  );
}

/** What a figure would do, shown before it is saved. */
export function Foresight({ adjustment }: { adjustment: Adjustment }) {
  const { text, worst_day: worst, worst_day_was: worstWas, week } = adjustment;
  const title = useRef<HTMLHeadingElement>(null);
  useEffect(() => title.current?.focus(), [adjustment]);
  return (
    <>
      <h2 tabIndex={-1} ref={title}>
        If you save: {text}
      </h2>
      <dl class="explanation">
        <div>
          <dt>The worst day, with nobody asked</dt>
          {worst.length + worstWas.length === 0 && <dd>It stays as it is.</dd>}
          {worst.length === 0 && worstWas.length > 0 && <dd>None of this can happen.</dd>}
          {worst.map((line) => (
            <dd key={line}>{line}</dd>
          ))}
        </div>
        {worstWas.length > 0 && (
          <div>
            <dt>Until now</dt>
            {worstWas.map((line) => (
              <dd key={line}>{line}</dd>
            ))}
          </div>
        )}
      </dl>
      <h2>The last 7 days</h2>
      {week && <Week week={week} />}
      {week && week.unjudged > 0 && (
        <p class="quiet">{count(week.unjudged, "request")} from before the server's last upgrade cannot be judged.</p>
      )}
    </>
  );
}
