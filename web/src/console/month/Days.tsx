import { link } from "../lib/route";
import type { Series } from "../lib/types";
import { useClock } from "../lib/words";
import { Name } from "../parts/Text";

// More colours could not be told apart, so the smaller agents share the last.
const colours = 6;
const colourOf = (place: number) => `agent-${Math.min(place, colours - 1)}`;

type Props = { series: Series };

function Bars({ series: { label, total, days } }: Props) {
  const clock = useClock();
  const highest = days.reduce((a, b) => (b.amount > a.amount ? b : a));
  const marked = days.filter((_, i) => i === 0 || i === Math.floor(days.length / 2) || i === days.length - 1);
  return (
    <figure class="chart">
      <figcaption class="spread quiet">
        <span>
          <strong>{total.text}</strong> in all
        </span>
        <span>
          Most on {clock.day(highest.from)}: {highest.text}
        </span>
      </figcaption>
      <div class="bars" role="img" aria-label={`${label} by day. The tables below have the same figures.`}>
        {days.map((day) => (
          <div key={day.from} title={`${clock.day(day.from)}: ${day.text}`}>
            {day.parts.map(({ agent, amount }) => (
              <span key={agent} class={colourOf(agent)} style={{ height: `${(amount / highest.amount) * 100}%` }} />
            ))}
          </div>
        ))}
      </div>
      <p class="spread quiet" aria-hidden="true">
        {marked.map(({ from }) => (
          <span key={from}>{clock.day(from)}</span>
        ))}
      </p>
    </figure>
  );
}

function ByAgent({ series: { label, agents } }: Props) {
  return (
    <table class="sums by-agent">
      <thead>
        <tr>
          <th scope="col">Agent</th>
          <th scope="col">{label}</th>
        </tr>
      </thead>
      <tbody>
        {agents.map(({ who, text }, place) => (
          <tr key={who.id}>
            <th scope="row">
              <span class={`swatch ${colourOf(place)}`} />
              <a href={link("activity", { period: "30d", caller: who.id })}>
                <Name who={who} />
              </a>
            </th>
            <td>{text}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function ByDay({ series: { label, agents, days } }: Props) {
  const clock = useClock();
  return (
    <table class="sums by-day">
      <thead>
        <tr>
          <th scope="col">Day</th>
          <th scope="col">By agent</th>
          <th scope="col">{label}</th>
        </tr>
      </thead>
      <tbody>
        {days
          .filter(({ amount }) => amount > 0)
          .map(({ from, parts, text }) => (
            <tr key={from}>
              <th scope="row">{clock.day(from)}</th>
              <td>
                {parts.map((part) => {
                  const who = agents[part.agent]?.who;
                  return (
                    <p key={part.agent}>
                      {who && <Name who={who} />}: {part.text}
                    </p>
                  );
                })}
              </td>
              <td>{text}</td>
            </tr>
          ))}
      </tbody>
    </table>
  );
}

/** One measure as a chart and as tables. */
export function Days({ series }: Props) {
  if (series.total.amount === 0) {
    return <p class="quiet">No agent has changed anything in these days.</p>;
  }
  return (
    <>
      <Bars series={series} />
      <ByAgent series={series} />
      <details>
        <summary>{series.label} by day, as a table</summary>
        <ByDay series={series} />
      </details>
    </>
  );
}
