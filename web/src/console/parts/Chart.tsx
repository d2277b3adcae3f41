import type { Bar, Category } from "../lib/types";
import { useClock } from "../lib/words";
import "../styles/activity.css";

export const categories: Record<Category, string> = {
  changed: "Changes by agents",
  partial: "Partly done",
  held: "Held for approval",
  refused: "Refused or failed",
  unknown: "To check",
  people: "By people",
  reads: "Only looked",
};

const order = Object.keys(categories) as Category[];

function sum(bars: Bar[], of: Category[] = order): number {
  return bars.flatMap((bar) => of.map((category) => bar.counts[category] ?? 0)).reduce((a, b) => a + b, 0);
}

type Props = { bars: Bar[]; hourly: boolean; linkTo: (category: Category) => string };

export function Chart({ bars, hourly, linkTo }: Props) {
  const clock = useClock();
  const name = (bar?: Bar) => bar && (hourly ? clock.hour(bar.from) : clock.day(bar.from));
  const most = Math.max(1, ...bars.map((bar) => sum([bar])));
  const busy = bars.filter((bar) => sum([bar]) > 0).map((bar) => `${name(bar)}: ${sum([bar])}`);
  return (
    <figure class="chart">
      <figcaption class="spread quiet">
        <span>
          <strong>{sum(bars).toLocaleString("en")}</strong> in all
        </span>
        <span>
          Busiest {hourly ? "hour" : "day"}: {most.toLocaleString("en")}
        </span>
      </figcaption>
      <div class="bars" role="img" aria-label={busy.join("; ")}>
        {bars.map((bar) => (
          <div key={bar.from} title={`${name(bar)}: ${sum([bar])}`}>
            {order.map((category) => (
              <span key={category} class={category} style={{ height: `${(sum([bar], [category]) / most) * 100}%` }} />
            ))}
          </div>
        ))}
      </div>
      <p class="spread quiet" aria-hidden="true">
        <span>{name(bars[0])}</span>
        <span>{name(bars[Math.floor(bars.length / 2)])}</span>
        <span>{name(bars.at(-1))}</span>
      </p>
      <ul class="legend">
        {order
          .filter((category) => sum(bars, [category]) > 0)
          .map((category) => (
            <li key={category}>
              <a href={linkTo(category)}>
                <span class={`swatch ${category}`} />
                {categories[category]} <strong>{sum(bars, [category]).toLocaleString("en")}</strong>
              </a>
            </li>
          ))}
      </ul>
    </figure>
  );
}
