import { link } from "../lib/route";
import type { Meter, Use } from "../lib/types";
import { count } from "../lib/words";
import { Overlay } from "../limits/Overlay";
import "../styles/limits.css";

const units = [
  [86400, "day"],
  [3600, "hour"],
  [60, "minute"],
  [1, "second"],
] as const;

/** A limit's period rolls, so "a day" is the last 24 hours. */
function period(seconds = 0): string {
  const unit = seconds === 86400 ? units[1] : units.find(([length]) => seconds % length === 0);
  if (!seconds || !unit) {
    return "";
  }
  return ` in the last ${seconds === unit[0] ? unit[1] : count(seconds / unit[0], unit[1])}`;
}

export function Gauge({ use }: { use: Partial<Use> }) {
  const share = use.share ?? 0;
  const tone = share >= 1 ? "bad" : share >= 0.8 ? "warn" : "";
  return (
    <>
      <div class={`gauge ${tone}`}>
        <div style={{ width: `${share * 100}%` }} />
      </div>
      <p class="spread quiet use">
        <span>
          {use.used} used{period(use.seconds)}
        </span>
        <strong>{use.left} left</strong>
      </p>
    </>
  );
}

type Props = { meters: Meter[]; adjustable?: boolean };

export function Meters({ meters, adjustable }: Props) {
  return (
    <ul class="meters">
      {meters.map((meter) => (
        <li key={meter.text}>
          <p class="spread limit">
            <span>{meter.text}</span>
            {adjustable && meter.limit?.may_adjust && (
              <a
                aria-label={`Adjust: ${meter.text}`}
                href={link("limits/adjust", { profile: meter.limit.profile, ...meter.limit.choice })}
              >
                Adjust
              </a>
            )}
          </p>
          {adjustable && meter.limit && <Overlay limit={meter.limit} />}
          {meter.max && <Gauge use={meter} />}
          {meter.counters && <a href={link("limits/counters", { of: meter.counters })}>See what each has used</a>}
        </li>
      ))}
    </ul>
  );
}

/** A profile has many limits, and most are untouched on most days. */
export function UsedFirst({ meters }: Props) {
  const first = meters.filter((meter, i) => meter.share || meter.counters || meter.limit?.adjusted || i === 0);
  const rest = meters.filter((meter) => !first.includes(meter));
  return (
    <>
      <Meters meters={first} adjustable />
      {rest.length > 0 && (
        <details>
          <summary>{count(rest.length, "other limit")}</summary>
          <Meters meters={rest} adjustable />
        </details>
      )}
    </>
  );
}
