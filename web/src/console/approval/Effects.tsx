import type { Effect, Review } from "../lib/types";
import { Fields, Shown, WhoseWords } from "../parts/Fields";
import { Pager } from "../parts/Pager";
import { Card } from "../parts/Screen";
import { Sentence } from "../parts/Text";

const unchecked = "Highlighted words are the agent's own. Nobody has checked them.";

export function Asked({ review: { approval, asked = [], effects, totals } }: { review: Review }) {
  const fields = approval.changes ? asked : effects.flatMap((effect) => effect.fields);
  // A single change's total is often one of its fields.
  const sums = totals.filter(
    (total) => approval.changes || !fields.some(({ value }) => value.text === total.value.text),
  );
  return fields.length + sums.length === 0 ? null : (
    <Card title="What the agent asks for">
      {sums.length > 0 && (
        <div class="totals">
          <Fields fields={sums} />
        </div>
      )}
      {fields.length > 0 && <Fields fields={fields} />}
      <WhoseWords fields={fields}>{unchecked}</WhoseWords>
    </Card>
  );
}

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

export function Effects({ review: { effects, approval }, offset, onTurn }: Props) {
  return approval.changes ? (
    <Card title="Each change">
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
      <WhoseWords fields={effects.flatMap((effect) => effect.fields)}>{unchecked}</WhoseWords>
      <Pager offset={offset} more={offset + effects.length < approval.changes} onTurn={onTurn} />
    </Card>
  ) : null;
}
