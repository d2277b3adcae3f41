import { link } from "../lib/route";
import { Tabs } from "./Screen";

const tabs = [
  [link("overview"), "Today"],
  [link("overview/month"), "Last 30 days"],
] as const;

export function Periods({ current }: { current: number }) {
  return <Tabs label="Period" tabs={tabs} current={current} />;
}
