import { useEffect, useState } from "preact/hooks";
import { ProfileChoice } from "../shared/ProfileChoice";
import { address, codeOf } from "./lib/api";
import { useAct, useLoad } from "./lib/load";
import { type MadeKey, useNewKey } from "./lib/newKey";
import { link } from "./lib/route";
import { useSession } from "./lib/session";
import type { Profile } from "./lib/types";
import { Copyable } from "./parts/Copyable";
import { Await, Card, Empty, Problem, Screen } from "./parts/Screen";
import { Select } from "./parts/Select";

function Settings({ made, onCopied }: { made: MadeKey; onCopied: () => void }) {
  const url = new URL(address("x/mcp"), location.href).href;
  const server = { type: "http", url, headers: { Authorization: `Bearer ${made.secret}` } };
  useEffect(() => {
    document.querySelector("h1")?.focus();
    scrollTo(0, 0);
  }, []);
  return (
    <>
      <p class="notice">
        Copy the key now. It is gone once you say that you have, sign out or close this tab. Whoever has it can act as
        this agent.
      </p>
      <Card>
        <Copyable
          title="Settings for your assistant"
          text={JSON.stringify({ mcpServers: { gocommerce: server } }, null, 2)}
        />
        <p class="quiet">If it asks for an address and a key instead, use these.</p>
        <Copyable title="Address" text={url} />
        <Copyable title="Key" text={made.secret} />
      </Card>
      <div class="buttons">
        <a class="button primary" href={link(`agents/${made.id}`)} onClick={onCopied}>
          I have copied it
        </a>
      </div>
    </>
  );
}

const lifetimes = { "7": "A week", "30": "30 days", "90": "90 days", "365": "A year" };

const faults: Record<string, string> = {
  conflict: "That name has been used before. Choose another",
  validation_failed: "Use only plain letters, digits, spaces and dashes in the name",
};

function Form({ profiles, onMade }: { profiles: Profile[]; onMade: (key: MadeKey) => void }) {
  const { api } = useSession();
  const act = useAct();
  const [name, setName] = useState("");
  const [days, setDays] = useState("90");
  const [profile, setProfile] = useState(profiles.find(({ writes }) => !writes)?.name ?? "");

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const body = { name: name.trim().replace(/\s+/g, "-"), profile, days: Number(days) };
    act.run(() =>
      api<MadeKey>("keys", body).then(onMade, (error) => {
        const fault = faults[codeOf(error)];
        throw fault ? new Error(fault) : error;
      }),
    );
  }

  return (
    <form class="card stack" onSubmit={submit}>
      <label>
        Name
        <input
          name="name"
          placeholder="For example, helpdesk"
          autocomplete="off"
          autocapitalize="none"
          maxLength={64}
          required
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
      </label>
      <fieldset class="stack tight">
        <legend>What may it do?</legend>
        {profiles.map((offer) => (
          <ProfileChoice
            key={offer.name}
            profile={offer}
            chosen={offer.name === profile}
            onChoose={() => setProfile(offer.name)}
          />
        ))}
      </fieldset>
      <Select label="Its key lasts" value={days} options={Object.entries(lifetimes)} onChoose={setDays} />
      <p class="quiet">It never gets more rights than you have now.</p>
      <Problem text={act.problem} />
      <button class="primary" type="submit" aria-busy={act.busy}>
        Make its key
      </button>
    </form>
  );
}

export function NewAgent() {
  const loaded = useLoad<Profile[]>("profiles");
  const [made, setMade] = useNewKey();

  function form(profiles: Profile[]) {
    const usable = profiles.filter((profile) => profile.usable);
    return usable.length > 0 ? (
      <Form profiles={usable} onMade={setMade} />
    ) : (
      <Empty title="No profile to give">
        There is none that your account could give to an agent. Ask the shop's owner.
      </Empty>
    );
  }

  return (
    <div class="narrow">
      <Screen title={made ? `The key for ${made.name}` : "Add an agent"} back={[link("agents"), "Agents"]}>
        {made ? <Settings made={made} onCopied={() => setMade(undefined)} /> : <Await loaded={loaded}>{form}</Await>}
      </Screen>
    </div>
  );
}
