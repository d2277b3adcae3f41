import { link } from "../lib/route";
import type { Meter, Use } from "../lib/types";
import { count } from "../lib/words";

export function Gauge({ use }: { use: Partial<Use> }) {
  const share = use.share ?? 0;
  const tone = share >= 1 ? "bad" : share >= 0.8 ? "warn" : "";
  return (
    <>
      <div class={`gauge ${tone}`}>
        <div style={{ width: `${share * 100}%` }} />
      </div>
      <p class="spread quiet">
        <span>{use.used} used</span>
        <strong>{use.left} left</strong>
      </p>
    </>
  );
}

export function Meters({ meters }: { meters: Meter[] }) {
  return (
    <ul class="meters">
      {meters.map((meter) => (
        <li key={meter.text}>
          <p>{meter.text}</p>
          {meter.max && <Gauge use={meter} />}
          {meter.counters && <a href={link("limits/counters", { of: meter.counters })}>See what each has used</a>}
        </li>
      ))}
    </ul>
  );
}

/** A profile has many limits, and most are untouched on most days. */
export function UsedFirst({ meters }: { meters: Meter[] }) {
  const first = meters.filter((meter, i) => meter.share || meter.counters || i === 0);
  const rest = meters.filter((meter) => !first.includes(meter));
  return (
    <>
      <Meters meters={first} />
      {rest.length > 0 && (
        <details>
          <summary>{count(rest.length, "other limit")}</summary>
          <Meters meters={rest} />
        </details>
      )}
    </>
  );
}
