import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useAct, useLoad } from "./lib/load";
import { useSession } from "./lib/session";
import type { Actor } from "./lib/types";
import { useClock } from "./lib/words";
import { Await, Card, Problem, Screen } from "./parts/Screen";
import { Name } from "./parts/Text";

const events = {
  held: "A request waits for approval",
  doubt: "A change needs checking",
  limit: "A limit is four fifths used",
  key: "An agent's key expires soon",
  digest: "A summary each morning",
};

type EventName = keyof typeof events;
type Channel = { to: string; events: EventName[]; tried_at?: string; problem?: string };
type Recipient = { who: Actor; problem?: string };
type Shown = { email: Channel | null; webhook: Channel | null; others: Recipient[] };
type Reload = { reload: () => Promise<void> };

const services: Record<string, string> = { slack: "Slack", discord: "Discord", teams: "Teams", ntfy: "ntfy" };

// The server gives a channel ten seconds.
const testSeconds = 30;

type HealthProps = Reload & { name: "email" | "webhook"; channel: Channel; children: ComponentChildren };

function Health({ name, channel, reload, children }: HealthProps) {
  const { api, viewer } = useSession();
  const clock = useClock();
  const act = useAct();
  const when = channel.tried_at && clock.moment(channel.tried_at);
  const test = () => act.run(() => api("notices/test", { channel: name }, testSeconds).then(reload));
  return (
    <>
      <div role="status">
        {channel.problem ? (
          <p class="notice bad">
            The last notice did not arrive ({when}): <bdi>{channel.problem}</bdi>
          </p>
        ) : (
          <p class="quiet">{when ? `The last notice was sent (${when}).` : "Nothing has been sent yet."}</p>
        )}
      </div>
      <Problem text={act.problem} />
      {viewer.person && (
        <div class="buttons">
          <button type="button" aria-busy={act.busy} onClick={test}>
            {children}
          </button>
        </div>
      )}
    </>
  );
}

function Choice({ channel, reload }: Reload & { channel: Channel }) {
  const { api } = useSession();
  const act = useAct();
  const [chosen, setChosen] = useState(channel.events);
  const [isSaved, setSaved] = useState(false);

  function toggle(event: EventName) {
    setSaved(false);
    setChosen(chosen.includes(event) ? chosen.filter((other) => other !== event) : [...chosen, event]);
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    act.run(async () => {
      await api("notices/choose", { events: chosen });
      await reload();
      setSaved(true);
    });
  }

  return (
    <form class="stack" onSubmit={submit}>
      <fieldset class="stack tight">
        <legend>
          What to send to <bdi>{channel.to}</bdi>
        </legend>
        {(Object.keys(events) as EventName[]).map((event) => (
          <label key={event} class="tick">
            <input type="checkbox" checked={chosen.includes(event)} onChange={() => toggle(event)} />
            {events[event]}
          </label>
        ))}
      </fieldset>
      <p class="quiet">
        You hear only of requests that your rights let you answer. Emails stop if you do not open this console for 30
        days.
      </p>
      <Problem text={act.problem} />
      <div class="spread">
        <button class="primary" type="submit" aria-busy={act.busy}>
          Save
        </button>
        <span role="status">{isSaved && "Saved."}</span>
      </div>
    </form>
  );
}

function Email({ channel, reload }: Reload & { channel: Channel | null }) {
  if (!channel) {
    return <p class="quiet">This server cannot send email yet. Ask whoever runs it to give it a mail server.</p>;
  }
  if (!channel.to) {
    return <p class="quiet">Sign in with your own account to get email.</p>;
  }
  return (
    <>
      <Choice channel={channel} reload={reload} />
      <Health name="email" channel={channel} reload={reload}>
        Send me a test email
      </Health>
    </>
  );
}

function Webhook({ channel, reload }: Reload & { channel: Channel | null }) {
  if (!channel) {
    return <p class="quiet">Whoever runs this server can connect it to Slack, Discord, Teams or ntfy.</p>;
  }
  return (
    <>
      <p>
        Sent to {services[channel.to]}: {channel.events.map((event) => events[event].toLowerCase()).join("; ")}.
      </p>
      <p class="quiet">Whoever runs this server chooses that.</p>
      <Health name="webhook" channel={channel} reload={reload}>
        Send a test to the chat
      </Health>
    </>
  );
}

function Others({ others, reload }: Reload & { others: Recipient[] }) {
  const { api } = useSession();
  const act = useAct();
  const stop = (who: Actor) => act.run(() => api("notices/stop", { person: who.id }).then(reload));
  return (
    <Card title="Others who get email">
      <p class="quiet">Stop the emails of anybody who leaves the shop.</p>
      {others.map(({ who, problem }) => (
        <div key={who.id} class="spread">
          <p>
            <Name who={who} />
            {problem && <span class="quiet"> The last one did not arrive: {problem}</span>}
          </p>
          <button type="button" aria-label={`Stop the emails of ${who.name}`} onClick={() => stop(who)}>
            Stop
          </button>
        </div>
      ))}
      <Problem text={act.problem} />
    </Card>
  );
}

export function Notices() {
  const loaded = useLoad<Shown>("notices");
  return (
    <div class="narrow">
      <Screen title="Notices">
        <Await loaded={loaded}>
          {({ email, webhook, others }) => (
            <>
              <Card title="Your email">
                <Email channel={email} reload={loaded.reload} />
              </Card>
              <Card title="The shop's chat">
                <Webhook channel={webhook} reload={loaded.reload} />
              </Card>
              {others.length > 0 && <Others others={others} reload={loaded.reload} />}
            </>
          )}
        </Await>
      </Screen>
    </div>
  );
}
