import { useEffect, useState } from "preact/hooks";

export type Query = Record<string, string | number | boolean | undefined>;

/** Adds the parameters that have a value. */
export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value);
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${path}${path.includes("?") ? "&" : "?"}${text}` : path;
}

export function link(path: string, query: Query = {}): string {
  return `#${withQuery(path, query)}`;
}

export function go(path: string, query: Query = {}): void {
  location.hash = link(path, query);
}

/** The address after "#", such as approvals/7 or activity?show=held. */
export type Route = { section: string; id: string; params: URLSearchParams };

const lastSeen = new Map<string, string>();

/** Gives a link without parameters those that its screen last had, so that going back keeps filters and page. */
export function asLastSeen(href: string): string {
  return lastSeen.get(href) ?? href;
}

function read(): Route {
  const [path = "", query] = location.hash.slice(1).split("?");
  lastSeen.set(`#${path}`, location.hash);
  const [section, id = ""] = path.split("/");
  // Ids go into the addresses of requests, so they may hold nothing that leads elsewhere.
  const plainID = id.replace(/%3A/gi, ":").replace(/[^\w:.-]|^\.+$/g, "_");
  return { section: section || "approvals", id: plainID, params: new URLSearchParams(query) };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(read);
  useEffect(() => {
    const update = () => setRoute(read());
    update();
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}

/** A parameter that is not a whole number counts as missing. */
export function numberIn(params: URLSearchParams, name: string): number {
  const text = params.get(name) ?? "";
  return /^\d{1,12}$/.test(text) ? Number(text) : 0;
}

/** A parameter that is not one of the choices counts as the fallback. */
export function choiceIn<T extends string>(
  params: URLSearchParams,
  name: string,
  choices: Record<T, unknown>,
  fallback: NoInfer<T>,
): T {
  const text = params.get(name) ?? "";
  return Object.hasOwn(choices, text) ? (text as T) : fallback;
}
