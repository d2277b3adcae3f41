import { useSession } from "./session";

export function count(n: number, one: string, many = `${one}s`): string {
  return `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
}

export { profileName } from "../../shared/ProfileChoice";

const oneDay = 24 * 60 * 60 * 1000;

export type Clock = Record<"hour" | "day" | "moment", (at: string) => string>;

function clockIn(timeZone: string): Clock {
  const format = (options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat(undefined, { timeZone, ...options });
  const hours = format({ hour: "numeric", minute: "2-digit" });
  const days = format({ day: "numeric", month: "short" });
  const dates = format({ day: "numeric", month: "short", year: "numeric" });
  const hour = (at: string) => hours.format(new Date(at));
  const day = (at: string) => {
    const isNear = Math.abs(Date.parse(at) - Date.now()) < 180 * oneDay;
    return (isNear ? days : dates).format(new Date(at));
  };
  const isToday = (at: string) => dates.format(new Date(at)) === dates.format(Date.now());
  return { hour, day, moment: (at) => `${isToday(at) ? "today" : day(at)} at ${hour(at)}` };
}

const clocks = new Map<string, Clock>();

/** Writes times in the shop's zone. */
export function useClock(): Clock {
  const zone = useSession().viewer.shop.time_zone;
  const clock = clocks.get(zone) ?? clockIn(zone);
  clocks.set(zone, clock);
  return clock;
}
