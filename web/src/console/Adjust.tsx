import { useEffect, useRef, useState } from "preact/hooks";
import { useAct, useLoad } from "./lib/load";
import { link, type Route } from "./lib/route";
import { useSession } from "./lib/session";
import type { Adjustment, Limit, LimitGroup, Meter } from "./lib/types";
import { profileName, useClock } from "./lib/words";
import { Foresight } from "./limits/Foresight";
import { Overlay } from "./limits/Overlay";
import { Copyable } from "./parts/Copyable";
import { Gauge } from "./parts/Meters";
import { Await, Card, Empty, Problem, Screen } from "./parts/Screen";
import { Select } from "./parts/Select";

const lifetimes: [string, string][] = [
  ["24h", "For 24 hours"],
  ["72h", "For 3 days"],
  ["7d", "For a week"],
  ["30d", "For 30 days"],
  ["", "For good"],
];

function Form({ meter, limit, onChange }: { meter: Meter; limit: Limit; onChange: () => Promise<void> }) {
  const { api } = useSession();
  const act = useAct();
  const clock = useClock();
  const [asked, setAsked] = useState({ max: "", for: "72h" });
  // What is saved is what was previewed, whatever has been typed since.
  const [seen, setSeen] = useState<{ asked: typeof asked; adjustment: Adjustment }>();
  const [done, setDone] = useState("");
  const notice = useRef<HTMLParagraphElement>(null);
  useEffect(() => notice.current?.focus(), [done]);
  const send = (body: object) => api<Adjustment>(`profiles/${limit.profile}/limits`, { ...limit.choice, ...body });

  function preview(event: SubmitEvent) {
    event.preventDefault();
    setDone("");
    act.run(async () => setSeen({ asked, adjustment: await send({ ...asked, preview: true }) }));
  }

  function change(body: object) {
    setDone("");
    act.run(async () => {
      const { figure, until } = await send(body);
      await onChange();
      setAsked({ ...asked, max: "" });
      setDone(`Saved. The limit is ${figure}${until ? ` until ${clock.moment(until)}` : ""}.`);
    });
  }

  const shown = seen?.asked === asked ? seen.adjustment : undefined;
  return (
    <>
      {done && (
        <p class="notice" role="status" tabIndex={-1} ref={notice}>
          {done}
        </p>
      )}
      <Card title={meter.text}>
        <Overlay limit={limit} />
        {meter.max && <Gauge use={meter} />}
        {limit.adjusted && limit.may_adjust && (
          <div class="buttons">
            <button type="button" onClick={() => change({ reset: true })}>
              Put it back to {limit.adjusted.in_file}
            </button>
          </div>
        )}
      </Card>
      {limit.may_adjust ? (
        <form class="card stack" onSubmit={preview}>
          <label>
            New limit
            <input
              name="max"
              inputMode="decimal"
              autocomplete="off"
              placeholder={`Now ${limit.figure}`}
              required
              value={asked.max}
              onInput={(event) => setAsked({ ...asked, max: event.currentTarget.value })}
            />
          </label>
          <Select
            label="How long"
            value={asked.for}
            options={lifetimes}
            onChoose={(lasts) => setAsked({ ...asked, for: lasts })}
          />
          <Problem text={act.problem} />
          <button class={shown ? undefined : "primary"} type="submit" aria-busy={act.busy}>
            See what it would do
          </button>
        </form>
      ) : (
        <p class="notice">Your account could not approve what this limit holds, so it cannot change the limit.</p>
      )}
      {shown && (
        <Card>
          <Foresight adjustment={shown} />
          <button type="button" class="primary" aria-busy={act.busy} onClick={() => change(asked)}>
            Save {shown.figure} {shown.until ? `until ${clock.moment(shown.until)}` : "for good"}
          </button>
          <details class="as-file">
            <summary>For whoever keeps the server's files</summary>
            <Copyable title="The same limit, for good" text={shown.yaml} />
          </details>
        </Card>
      )}
    </>
  );
}

export function Adjust({ params }: Route) {
  const loaded = useLoad<LimitGroup[]>("limits");
  const profile = params.get("profile") ?? "";
  const isAsked = ({ limit }: Meter) =>
    limit?.profile === profile && Object.entries(limit.choice).every(([name, value]) => params.get(name) === value);

  function form(groups: LimitGroup[]) {
    const meter = groups.flatMap((group) => group.meters).find(isAsked);
    return meter?.limit ? (
      <Form key={params.toString()} meter={meter} limit={meter.limit} onChange={loaded.reload} />
    ) : (
      <Empty title="No such limit">The profile may have been changed since this link was made.</Empty>
    );
  }

  return (
    <div class="narrow">
      <Screen title={`Adjust a limit of ${profileName(profile)}`} back={[link("limits"), "Limits"]}>
        <Await loaded={loaded}>{form}</Await>
      </Screen>
    </div>
  );
}
