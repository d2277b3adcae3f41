import { useState } from "preact/hooks";

export function Copyable({ title, text }: { title: string; text: string }) {
  const [said, setSaid] = useState("");

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setSaid("Copied.");
    } catch {
      // A page that is not served over https has no clipboard.
      setSaid("Select the text, and copy it by hand.");
    }
  }

  return (
    <div class="stack tight">
      <div class="spread">
        <h2>{title}</h2>
        <button type="button" aria-label={`Copy: ${title}`} onClick={copy}>
          Copy
        </button>
      </div>
      <pre class="copyable">{text}</pre>
      <p class="quiet" role="status">
        {said}
      </p>
    </div>
  );
}
