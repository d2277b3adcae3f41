import { useState } from "preact/hooks";
import { useAct } from "../lib/load";
import { type MadeKey, useNewKey } from "../lib/newKey";
import { go, link } from "../lib/route";
import { useSession } from "../lib/session";
import type { Agent } from "../lib/types";
import { Confirm } from "../parts/Confirm";
import { Problem } from "../parts/Screen";

export function Rotate({ agent }: { agent: Agent }) {
  const { api } = useSession();
  const act = useAct();
  const [uncopied, keep] = useNewKey();
  const [isAsking, setAsking] = useState(false);

  async function rotate() {
    keep(await api<MadeKey>(`agents/${agent.id}/rotate`, {}));
    go("agents/new");
  }

  if (!agent.may_rotate) {
    return null;
  }
  // The tab keeps one new key, so a second would take the place of the first.
  if (uncopied && !isAsking) {
    return (
      <a class="button" href={link("agents/new")}>
        Copy the new key for {uncopied.name}
      </a>
    );
  }
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        Give it a new key…
      </button>
      <Problem text={act.problem} />
      {isAsking && (
        <Confirm
          title="Give it a new key?"
          answers={[{ text: "Replace its key", look: "danger", act: () => act.run(rotate) }]}
          onClose={() => setAsking(false)}
        >
          <p class="quiet">
            The old key stops working at once, so the agent can do nothing until you give it the new one. Its name,
            limits and history stay.
          </p>
        </Confirm>
      )}
    </>
  );
}
