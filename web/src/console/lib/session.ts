import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { type Api, explain, statusOf } from "./api";
import type { Status, Viewer } from "./types";

export type Pulse = {
  status?: Status;
  /** Says why the server cannot be reached, or is empty. */
  trouble: string;
  /** Changes whenever what is on the screen may be out of date. */
  version: string;
  refresh: () => Promise<void>;
};

export type Session = Pulse & { api: Api; viewer: Viewer };

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) {
    throw new Error("A screen needs a session.");
  }
  return session;
}

const pollEvery = 3000;
// Limits roll on and keys expire without leaving a row, so time alone makes a screen out of date.
const agesAfter = 60_000;
// A browser has few connections to a server, and polls that hang must not use them up.
const pollSeconds = 10;
const noAnswer = "The server is not answering.";

/** Asks every few seconds what needs a person. */
export function usePulse(api: Api): Pulse {
  const [status, setStatus] = useState<Status>();
  const [trouble, setTrouble] = useState("");
  const [age, setAge] = useState(0);
  const asked = useRef(0);
  const answered = useRef(0);

  async function refresh() {
    const turn = ++asked.current;
    try {
      const now = await api<Status>("status", undefined, pollSeconds);
      if (turn > answered.current) {
        answered.current = turn;
        setStatus(now);
        setTrouble("");
      }
    } catch (error) {
      setTrouble(statusOf(error) === 0 ? noAnswer : explain(error));
    }
  }

  useEffect(() => {
    // The store's own records can change while the person is away, as when they follow a link to its panel.
    const onReturn = () => {
      if (!document.hidden) {
        setAge((n) => n + 1);
        refresh();
      }
    };
    const timer = setInterval(() => {
      // A connection that hangs gives no error.
      if (asked.current - answered.current >= 3) {
        setTrouble((why) => why || noAnswer);
      }
      refresh();
    }, pollEvery);
    const ageing = setInterval(onReturn, agesAfter);
    document.addEventListener("visibilitychange", onReturn);
    refresh();
    return () => {
      clearInterval(timer);
      clearInterval(ageing);
      document.removeEventListener("visibilitychange", onReturn);
    };
  }, [api]);

  return { status, trouble, refresh, version: `${status?.version} ${age} ${trouble}` };
}
