import { useState } from "preact/hooks";
import { ProfileChoice } from "../../shared/ProfileChoice";
import { useAct, useLoad } from "../lib/load";
import { useSession } from "../lib/session";
import type { Agent, Profile } from "../lib/types";
import { profileName } from "../lib/words";
import { Confirm } from "../parts/Confirm";
import { Await, Problem } from "../parts/Screen";

type DialogProps = { offered: string[]; onMove: (profile: string) => Promise<void>; onClose: () => void };

function Choice({ offered, onMove, onClose }: DialogProps) {
  const loaded = useLoad<Profile[]>("profiles", { live: false });
  const [chosen, setChosen] = useState("");
  const answer = { text: `Move it to ${profileName(chosen)}`, look: "primary", act: () => onMove(chosen) } as const;
  return (
    <Confirm title="Give it another profile?" answers={chosen ? [answer] : []} onClose={onClose}>
      <p class="quiet">Its waiting requests and running jobs end. Its key and history stay.</p>
      <Await loaded={loaded}>
        {(profiles) => (
          <fieldset class="stack tight">
            <legend>What may it do?</legend>
            {profiles
              .filter(({ name }) => offered.includes(name))
              .map((offer) => (
                <ProfileChoice
                  key={offer.name}
                  profile={offer}
                  chosen={offer.name === chosen}
                  onChoose={() => setChosen(offer.name)}
                />
              ))}
          </fieldset>
        )}
      </Await>
    </Confirm>
  );
}

export function Move({ agent, onChange }: { agent: Agent; onChange: () => Promise<void> }) {
  const { api } = useSession();
  const act = useAct();
  const [isAsking, setAsking] = useState(false);
  const move = (profile: string) => act.run(() => api(`agents/${agent.id}/profile`, { profile }).then(onChange));
  return agent.moves_to ? (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        Change its profile…
      </button>
      <Problem text={act.problem} />
      {isAsking && <Choice offered={agent.moves_to} onMove={move} onClose={() => setAsking(false)} />}
    </>
  ) : null;
}
