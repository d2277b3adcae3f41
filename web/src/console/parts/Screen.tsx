import type { ComponentChildren } from "preact";
import type { Loaded } from "../lib/load";
import { asLastSeen } from "../lib/route";
import { useSession } from "../lib/session";
import { Icon } from "./Icon";

type Children = { children?: ComponentChildren };

type ScreenProps = Children & {
  title: ComponentChildren;
  back?: readonly [href: string, text: string];
  action?: ComponentChildren;
};

export function Screen({ title, back, action, children }: ScreenProps) {
  return (
    <div class="stack">
      {back && (
        <a class="back" href={asLastSeen(back[0])}>
          <Icon name="back" />
          {back[1]}
        </a>
      )}
      <div class="spread">
        <h1 tabIndex={-1}>{title}</h1>
        {action}
      </div>
      {children}
    </div>
  );
}

export function Card({ title, children }: Children & { title?: ComponentChildren }) {
  return (
    <section class="card stack">
      {title && <h2>{title}</h2>}
      {children}
    </section>
  );
}

export function Empty({ title, children }: Children & { title: string }) {
  return (
    <div class="card empty">
      <h2>{title}</h2>
      <p class="quiet">{children}</p>
    </div>
  );
}

export function Problem({ text }: { text: string }) {
  return text ? (
    <p class="notice bad" role="alert">
      {text}
    </p>
  ) : null;
}

/** It floats, so that nothing moves. If the whole server is out of reach, the header says so instead. */
function Old({ onRetry }: { onRetry: () => void }) {
  return useSession().trouble ? null : (
    <p class="toast" role="alert">
      This could not be brought up to date, so what you see may be old.
      <button type="button" onClick={onRetry}>
        Try again
      </button>
    </p>
  );
}

/** Shows what was loaded, or why it is not there. */
export function Await<T>({ loaded, children }: { loaded: Loaded<T>; children: (data: T) => ComponentChildren }) {
  if (loaded.problem) {
    return (
      <div class="stack">
        <Problem text={loaded.problem} />
        <div class="buttons">
          <button type="button" onClick={loaded.reload}>
            Try again
          </button>
        </div>
      </div>
    );
  }
  return (
    <div class="stack" aria-busy={loaded.loading}>
      {loaded.data === undefined ? <p class="loading quiet">Loading…</p> : children(loaded.data)}
      {loaded.isOld && <Old onRetry={loaded.reload} />}
    </div>
  );
}

type TabsProps = { tabs: readonly (readonly [href: string, text: string])[]; current: number; label: string };

export function Tabs({ tabs, current, label }: TabsProps) {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(([href, text], i) => (
        <a key={href} href={href} aria-current={i === current ? "page" : undefined}>
          {text}
        </a>
      ))}
    </nav>
  );
}

export function PanelLink({ href }: { href?: string }) {
  return href ? (
    <a class="away" href={href} target="_blank" rel="noreferrer">
      Open in the store's panel
      <Icon name="away" />
    </a>
  ) : null;
}
