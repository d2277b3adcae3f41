import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import { Activity } from "./Activity";
import { Adjust } from "./Adjust";
import { Agent } from "./Agent";
import { Agents } from "./Agents";
import { Approval } from "./Approval";
import { Approvals } from "./Approvals";
import { Counters } from "./Counters";
import { Entry } from "./Entry";
import { Header } from "./Header";
import { Limits } from "./Limits";
import type { Api } from "./lib/api";
import { link, type Route, useRoute } from "./lib/route";
import { SessionContext, usePulse } from "./lib/session";
import type { Viewer } from "./lib/types";
import { Month } from "./Month";
import { NewAgent } from "./NewAgent";
import { Notices } from "./Notices";
import { Overview } from "./Overview";
import { Icon } from "./parts/Icon";
import { Empty, Screen } from "./parts/Screen";
import { Tools } from "./Tools";
import { Undo } from "./Undo";

const sections = [
  ["approvals", "Approvals"],
  ["overview", "Today"],
  ["activity", "Activity"],
  ["agents", "Agents"],
  ["limits", "Limits"],
] as const;

const screens = new Map<string, ComponentType<Route>>([
  ["approvals/", Approvals],
  ["approvals/*", Approval],
  ["overview/", Overview],
  ["overview/month", Month],
  ["activity/", Activity],
  ["activity/*", Entry],
  ["undo/", Undo],
  ["agents/", Agents],
  ["agents/new", NewAgent],
  ["agents/*", Agent],
  ["notices/", Notices],
  ["limits/", Limits],
  ["limits/adjust", Adjust],
  ["limits/counters", Counters],
  ["limits/tools", Tools],
]);

function Lost() {
  return (
    <Screen title="No such page">
      <Empty title="This link leads nowhere">
        <a href={link("approvals")}>Go to the approvals</a>
      </Empty>
    </Screen>
  );
}

type Props = { api: Api; viewer: Viewer; onSignOut?: () => void };

export function Shell({ api, viewer, onSignOut }: Props) {
  const pulse = usePulse(api);
  const route = useRoute();
  const path = `${route.section}/${route.id}`;
  const Current = screens.get(path) ?? screens.get(`${route.section}/*`) ?? Lost;
  const section = route.section === "undo" ? "activity" : route.section;
  const { waiting = 0, unknown = 0, paused } = pulse.status ?? {};
  const counts: Record<string, number> = { approvals: waiting, activity: unknown };
  const name = sections.find(([id]) => id === section)?.[1] ?? (section === "notices" ? "Notices" : "Agents");

  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ""}${paused ? "Paused · " : ""}${name} · Agent console`;
  }, [waiting, paused, name]);
  useEffect(() => {
    scrollTo(0, 0);
    document.querySelector("h1")?.focus({ preventScroll: true });
  }, [path, route.params.get("after")]);

  return (
    <SessionContext.Provider value={{ ...pulse, api, viewer }}>
      <div class="shell">
        <Header />
        <nav class="sections" aria-label="Sections">
          {sections.map(([id, text]) => (
            <a key={id} href={link(id)} aria-current={id === section ? "page" : undefined}>
              <Icon name={id} />
              {text}
              {counts[id] ? <span class={`count ${id}`}>{counts[id]}</span> : null}
            </a>
          ))}
        </nav>
        <main>
          <Current key={path} {...route} />
        </main>
        <footer class="quiet">
          <p>
            Signed in as <bdi>{viewer.name}</bdi>
            {!viewer.person && ", which can look but change nothing"}. Times are the shop's (
            {viewer.shop.time_zone.split("/").at(-1)?.replaceAll("_", " ")}).
          </p>
          <div class="buttons">
            <a class="button" href={link("notices")}>
              Notices
            </a>
            {onSignOut && (
              <button type="button" onClick={onSignOut}>
                Sign out
              </button>
            )}
          </div>
        </footer>
      </div>
    </SessionContext.Provider>
  );
}
