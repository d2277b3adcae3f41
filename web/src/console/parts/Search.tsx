import { useEffect, useState } from "preact/hooks";

type Props = { label: string; text: string; onSearch: (text: string) => void };

export function Search({ label, text, onSearch }: Props) {
  const [typed, setTyped] = useState(text);
  useEffect(() => setTyped(text), [text]);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    onSearch(typed.trim());
  }

  return (
    <form class="search" onSubmit={submit}>
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={100}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button type="submit">Search</button>
    </form>
  );
}
