import type { Effect, Review, Row } from "../lib/types";
import { Fields, Shown, WhoseWords } from "../parts/Fields";
import { Pager } from "../parts/Pager";
import { Card } from "../parts/Screen";
import { Badge, Sentence } from "../parts/Text";
import { listRows, type Selection } from "./selection";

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

/** Heads the changes of one row. Without a selection, the row can only be read. */
function RowHead({ row, selection }: { row: Row; selection?: Selection }) {
  const name = <Sentence text={row.name ? `${row.number} (${row.name})` : `${row.number}`} />;
  return selection ? (
    <label class="tick">
      <input
        type="checkbox"
        checked={selection.leftOut.includes(row.number)}
        onChange={() => selection.toggle(row.number)}
      />
      <span>Leave out row {name}</span>
    </label>
  ) : (
    <p class="quiet">
      Row {name} {row.left_out && <Badge mark={["Left out", "plain"]} />}
    </p>
  );
}

type EffectProps = { effect: Effect; startsRow: boolean; selection?: Selection };

function EffectRows({ effect, startsRow, selection }: EffectProps) {
  return (
    <tbody class={effect.earlier && "differs"}>
      <tr>
        <th scope="rowgroup" colSpan={3}>
          {startsRow && effect.row && <RowHead row={effect.row} selection={selection} />}
          <Sentence text={effect.summary} /> {effect.is_cause && <Badge mark={["Caused the hold", "warn"]} />}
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

type Props = { review: Review; selection: Selection; offset: number; onTurn: (offset: number) => void };

export function Effects({ review: { effects, listed, approval, choice }, selection, offset, onTurn }: Props) {
  const mayChoose = choice && !approval.cannot_decide;
  return approval.changes ? (
    <Card title="Each change">
      {mayChoose && (
        <p class="quiet">Tick the rows to leave out, on any page. Then approve the rest under Your answer.</p>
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
          <EffectRows
            key={offset + i}
            effect={effect}
            startsRow={effect.row?.number !== effects[i - 1]?.row?.number}
            selection={mayChoose ? selection : undefined}
          />
        ))}
      </table>
      <WhoseWords fields={effects.flatMap((effect) => effect.fields)}>{unchecked}</WhoseWords>
      <Pager offset={offset} more={offset + effects.length < listed} onTurn={onTurn} />
      {mayChoose && (
        <div class="buttons">
          <p role="status">
            {selection.leftOut.length > 0
              ? `You are leaving out ${listRows(selection.leftOut)}.`
              : "No row is left out."}
          </p>
          <button
            type="button"
            class="link"
            disabled={selection.leftOut.length === 0}
            onClick={() => selection.set([])}
          >
            Untick all
          </button>
        </div>
      )}
    </Card>
  ) : null;
}
