export const pageSize = 25;

type Props = { offset: number; more: boolean; onTurn: (offset: number) => void };

export function Pager({ offset, more, onTurn }: Props) {
  if (offset === 0 && !more) {
    return null;
  }

  function turn(event: MouseEvent, to: number) {
    const top = (event.currentTarget as HTMLElement).closest(".stack")?.querySelector<HTMLElement>(".rows");
    top?.scrollIntoView({ block: "start" });
    top?.focus({ preventScroll: true });
    onTurn(Math.max(0, to));
  }

  return (
    <div class="pager">
      <button type="button" disabled={offset === 0} onClick={(event) => turn(event, offset - pageSize)}>
        Previous
      </button>
      <span class="quiet">Page {Math.ceil(offset / pageSize) + 1}</span>
      <button type="button" disabled={!more} onClick={(event) => turn(event, offset + pageSize)}>
        Next
      </button>
    </div>
  );
}
