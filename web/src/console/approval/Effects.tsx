import type { Effect, Review } from "../lib/types";
import { Fields, Shown, WhoseWords } from "../parts/Fields";
import { Pager } from "../parts/Pager";
import { Card } from "../parts/Screen";
import { Sentence } from "../parts/Text";

function EffectRows({ effect }: { effect: Effect }) {
  return (
    <tbody class={effect.earlier && "differs"}>
      <tr>
        <th scope="rowgroup" colSpan={3}>
          <Sentence text={effect.summary} />
          {effect.earlier && (
            <p class="quiet">
              At first: <Sentence text={effect.earlier} />
            </p>
          )}
        </th>
      </tr>
      {effect.fields.map((field) => (
        <tr key={field.label}>
          <th scope="row">{field.label}</th>
          <td class="before">{field.before ? <Shown value={field.before} /> : "–"}</td>
          <td class="after">
            <Shown value={field.value} />
          </td>
        </tr>
      ))}
    </tbody>
  );
}

type Props = { review: Review; offset: number; onTurn: (offset: number) => void };

export function Effects({ review, offset, onTurn }: Props) {
  const { effects, totals, approval } = review;
  const fields = effects.flatMap((effect) => effect.fields);
  const whose = (
    <WhoseWords fields={fields}>Highlighted words are the agent's own. Nobody has checked them.</WhoseWords>
  );
  if (!approval.changes) {
    return fields.length === 0 ? null : (
      <Card title="What the agent asks for">
        <Fields fields={fields} />
        {whose}
      </Card>
    );
  }
  return (
    <Card title="What the agent asks for">
      {totals.length > 0 && (
        <div class="totals">
          <Fields fields={totals} />
        </div>
      )}
      <table class="rows effects" tabIndex={-1}>
        <thead>
          <tr>
            <th scope="col">Change</th>
            <th scope="col">Before</th>
            <th scope="col">After</th>
          </tr>
        </thead>
        {effects.map((effect, i) => (
          <EffectRows key={offset + i} effect={effect} />
        ))}
      </table>
      {whose}
      <Pager offset={offset} more={offset + effects.length < approval.changes} onTurn={onTurn} />
    </Card>
  );
}
