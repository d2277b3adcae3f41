import { useLoad } from "./lib/load";
import { link } from "./lib/route";
import type { LimitGroup } from "./lib/types";
import { count, profileName } from "./lib/words";
import { Meters, UsedFirst } from "./parts/Meters";
import { Await, Card, Empty, Screen, Tabs } from "./parts/Screen";

export function LimitTabs({ current }: { current: number }) {
  const tabs = [
    [link("limits"), "What is left"],
    [link("limits/tools"), "By tool"],
  ] as const;
  return <Tabs label="Views of the limits" tabs={tabs} current={current} />;
}

function Group({ group }: { group: LimitGroup }) {
  if (!group.profile) {
    return (
      <Card title="All agents together">
        <Meters meters={group.meters} />
      </Card>
    );
  }
  const isInUse = group.agents > 0 || group.meters.some((meter) => meter.share || meter.limit?.adjusted);
  return (
    <Card title={profileName(group.profile)}>
      {isInUse ? (
        <>
          <p class="quiet">{count(group.agents, "agent has", "agents share")} these limits.</p>
          <UsedFirst meters={group.meters} />
        </>
      ) : (
        <details>
          <summary>No agent has this profile. See its limits</summary>
          <Meters meters={group.meters} adjustable />
        </details>
      )}
    </Card>
  );
}

export function Limits() {
  const loaded = useLoad<LimitGroup[]>("limits");
  const isUnused = (group: LimitGroup) => Number(Boolean(group.profile) && group.agents === 0);
  return (
    <Screen title="Limits">
      <LimitTabs current={0} />
      <p class="quiet">“A day” means the last 24 hours: what is used comes free a day later, and not at midnight.</p>
      <Await loaded={loaded}>
        {(groups) =>
          groups.length === 0 ? (
            <Empty title="No limits are set">Agents can do all that their tools allow.</Empty>
          ) : (
            <div class="columns even">
              {groups
                .toSorted((a, b) => isUnused(a) - isUnused(b))
                .map((group) => (
                  <Group key={group.profile} group={group} />
                ))}
            </div>
          )
        }
      </Await>
    </Screen>
  );
}
