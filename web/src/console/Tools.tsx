import { LimitTabs } from "./Limits";
import { useLoad } from "./lib/load";
import type { Tool } from "./lib/types";
import { profileName } from "./lib/words";
import { Await, Card, Screen } from "./parts/Screen";

function Rules({ title, limits }: { title: string; limits: string[] }) {
  return (
    <div>
      <dt>{title}</dt>
      {limits.length === 0 ? <dd>No limit.</dd> : limits.map((limit) => <dd key={limit}>{limit}</dd>)}
    </div>
  );
}

function Writer({ tool }: { tool: Tool }) {
  return (
    <details>
      <summary>{tool.title}</summary>
      <dl class="explanation">
        {tool.limits.length > 0 && <Rules title="For every agent" limits={tool.limits} />}
        {tool.profiles.map(({ name, limits }) => (
          <Rules key={name} title={`With the profile ${profileName(name)}`} limits={limits} />
        ))}
      </dl>
    </details>
  );
}

export function Tools() {
  const loaded = useLoad<Tool[]>("tools?all=true");

  function lists(all: Tool[]) {
    const tools = all.toSorted((a, b) => a.title.localeCompare(b.title));
    return (
      <div class="columns">
        <Card title="Tools that change the shop">
          <p class="quiet">Open one to see the limits that the server enforces on it.</p>
          <div class="folds">{tools.map((tool) => tool.mutating && <Writer key={tool.name} tool={tool} />)}</div>
        </Card>
        <Card title="Tools that only read">
          <ul class="chips">{tools.map((tool) => !tool.mutating && <li key={tool.name}>{tool.title}</li>)}</ul>
        </Card>
      </div>
    );
  }

  return (
    <Screen title="Limits">
      <LimitTabs current={1} />
      <Await loaded={loaded}>{lists}</Await>
    </Screen>
  );
}
