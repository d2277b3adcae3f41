import type { ComponentChildren } from "preact";
import { Icon } from "./Icon";

export function Rows({ children }: { children: ComponentChildren }) {
  return (
    <ul class="rows" tabIndex={-1}>
      {children}
    </ul>
  );
}

/** A row only leads somewhere. Nothing is decided in a list. */
export function Row({ href, look, children }: { href: string; look?: string; children: ComponentChildren }) {
  return (
    <li class={look}>
      <a href={href}>
        <div class="row">{children}</div>
        <Icon name="next" />
      </a>
    </li>
  );
}
