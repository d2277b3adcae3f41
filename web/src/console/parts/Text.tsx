import type { Actor } from "../lib/types";

// These could hide words, or reorder those around them.
const invisible = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

function visible(text: string): string {
  return text.replace(invisible, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
}

/** Words of an agent or a customer. */
export function Theirs({ text }: { text: string }) {
  return <q class="theirs">{visible(text)}</q>;
}

/** Keeps an order number or a SKU on one line, where it fits. */
function unbroken(text: string) {
  return text.split(/(\w+(?:-\w+)+)/).map((part, i) =>
    i % 2 ? (
      <span key={i} class="code">
        {part}
      </span>
    ) : (
      part
    ),
  );
}

/** A sentence of the server, which puts other people's words in quotes and leaves no quote inside them. */
export function Sentence({ text }: { text: string }) {
  return <>{text.split('"').map((part, i) => (i % 2 ? <Theirs key={i} text={part} /> : unbroken(visible(part))))}</>;
}

/** Names the rows that an approver said no to, if there are any. */
export function LeftOut({ summary }: { summary?: string }) {
  return summary ? (
    <p class="quiet">
      Left out: <Sentence text={summary} />
    </p>
  ) : null;
}

export function Name({ who }: { who: Actor }) {
  return (
    <>
      {who.claimed ? <Theirs text={who.name} /> : <bdi class="name">{visible(who.name)}</bdi>}
      {who.origin && <span class="origin"> ({visible(who.origin)})</span>}
    </>
  );
}

export type Tone = "plain" | "good" | "warn" | "bad" | "info";
export type Mark = readonly [text: string, tone: Tone];

export function Badge({ mark: [text, tone] }: { mark: Mark }) {
  return <span class={`badge ${tone}`}>{text}</span>;
}
