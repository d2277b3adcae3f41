import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

export type Answer = { text: string; look?: "primary" | "danger"; act: () => Promise<unknown> };

type Props = {
  title: string;
  /** If set, the person must tick this before they can answer. */
  tick?: string;
  answers: Answer[];
  onClose: () => void;
  children: ComponentChildren;
};

// The second half of a double tap lands within this time, both as the dialog opens and as it closes.
const doubleTap = 600;

const pause = () => new Promise((resolve) => setTimeout(resolve, doubleTap));

export function Confirm({ title, tick, answers, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [armed, setArmed] = useState(false);
  const [ticked, setTicked] = useState(!tick);
  const [chosen, setChosen] = useState<string>();

  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("h2")?.focus();
  }, []);
  useEffect(() => {
    pause().then(() => setArmed(true));
  }, []);

  async function choose(answer: Answer) {
    if (!chosen) {
      setChosen(answer.text);
      await Promise.all([answer.act(), pause()]);
      dialog.current?.close();
    }
  }

  function closed() {
    onClose();
    if (chosen) {
      // The button that opened the dialog may be gone, and the outcome is at the top.
      document.querySelector("h1")?.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
  }

  return (
    <dialog ref={dialog} aria-labelledby="question" onClose={closed}>
      <div class={armed ? "stack" : "stack unarmed"}>
        <h2 id="question" tabIndex={-1}>
          {title}
        </h2>
        {children}
        {tick && (
          <label class="tick">
            <input type="checkbox" checked={ticked} onChange={(event) => setTicked(event.currentTarget.checked)} />
            {tick}
          </label>
        )}
        <div class="answers">
          {answers.map((answer) => (
            <button
              key={answer.text}
              type="button"
              class={answer.look}
              disabled={!armed || !ticked}
              aria-busy={chosen !== undefined}
              onClick={() => choose(answer)}
            >
              {chosen === answer.text ? "Working…" : answer.text}
            </button>
          ))}
        </div>
        <div class="way-out">
          <button type="button" class="link" onClick={() => dialog.current?.close()}>
            {chosen ? "Close, and let it go on" : "Cancel"}
          </button>
        </div>
      </div>
    </dialog>
  );
}
