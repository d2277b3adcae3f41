import { useState } from "preact/hooks";
import { useSession } from "./session";
import { keep, recall } from "./storage";

export type MadeKey = { id: string; name: string; secret: string };

/** The server shows a key once, so the tab keeps it until its maker says that they have copied it, or signs out. */
export function useNewKey(): [MadeKey | undefined, (key?: MadeKey) => void] {
  const place = `new key ${useSession().viewer.id}`;
  const [key, setKey] = useState<MadeKey | undefined>(() => JSON.parse(recall(place) || "null") ?? undefined);

  function set(made?: MadeKey) {
    keep(place, made ? JSON.stringify(made) : "");
    setKey(made);
  }

  return [key, set];
}
