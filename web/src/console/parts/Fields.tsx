import type { Field, Value } from "../lib/types";
import { Theirs } from "./Text";

export function Shown({ value }: { value: Value }) {
  return value.theirs ? <Theirs text={value.text} /> : <span class="lines">{value.text}</span>;
}

export function Fields({ fields }: { fields: Field[] }) {
  return (
    <dl class="fields">
      {fields.map((field) => (
        <div key={field.label}>
          <dt>{field.label}</dt>
          <dd>
            {field.before && (
              <>
                <span class="before">
                  <Shown value={field.before} />
                </span>
                <span class="arrow" role="img" aria-label="to">
                  {" → "}
                </span>
              </>
            )}
            <span class={field.before && "after"}>
              <Shown value={field.value} />
            </span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Says whose the marked words are, if there are any. */
export function WhoseWords({ fields, children }: { fields: Field[]; children: string }) {
  return fields.some((field) => field.value.theirs) ? <p class="quiet">{children}</p> : null;
}
