import type { Limit } from "../lib/types";
import { useClock } from "../lib/words";
import { Name } from "../parts/Text";

/** Says where a limit's figure comes from, if there is more to it than the profile. */
export function Overlay({ limit: { adjusted, locked } }: { limit: Limit }) {
  const clock = useClock();
  return (
    <>
      {adjusted && (
        <p class="quiet">
          <strong>Normally {adjusted.in_file}.</strong> Adjusted by <Name who={adjusted.by} />
          {adjusted.until && `. It goes back to ${adjusted.afterwards} by itself, ${clock.moment(adjusted.until)}`}.
        </p>
      )}
      {locked && <p class="quiet">Locked by whoever runs the server: it can only be lowered.</p>}
    </>
  );
}
