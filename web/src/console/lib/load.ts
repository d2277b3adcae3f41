import { useEffect, useRef, useState } from "preact/hooks";
import { explain, explainAct } from "./api";
import { useSession } from "./session";

export type Loaded<T> = {
  data?: T;
  problem: string;
  /** Says that the data could not be loaded again, and may be out of date. */
  isOld: boolean;
  loading: boolean;
  reload: () => Promise<void>;
};

type Options = {
  /** Loads it again as things happen, which is the default for a GET. A screen that turns it off must offer the news. */
  live?: boolean;
  body?: object;
};

const retryAfter = 5000;

/** Loads a route. The last answer stays on the screen until the next one comes. */
export function useLoad<T>(path: string, { body, live = !body }: Options = {}): Loaded<T> {
  const { api, version } = useSession();
  const key = path + JSON.stringify(body ?? "");
  const [state, setState] = useState<{ key?: string; data?: T; problem: string; isOld?: boolean }>({ problem: "" });
  const asked = useRef(0);
  const shown = useRef(0);
  const seenVersion = useRef(version);

  async function reload() {
    const turn = ++asked.current;
    const answer = await api<T>(path, body).then(
      (data) => ({ data, problem: "" }),
      (error) => ({ data: undefined, problem: explain(error) }),
    );
    // A slower, older answer must not replace a newer one.
    if (turn > shown.current) {
      shown.current = turn;
      setState((old) => (answer.problem && old.key === key && old.data ? { ...old, isOld: true } : { key, ...answer }));
    }
  }

  useEffect(() => {
    reload();
  }, [key]);
  useEffect(() => {
    if (seenVersion.current !== version && (live || (state.problem && !body))) {
      reload();
    }
    seenVersion.current = version;
  }, [version]);
  useEffect(() => {
    const timer = state.isOld && !body ? setTimeout(reload, retryAfter) : undefined;
    return () => clearTimeout(timer);
  }, [state, key]);

  return { data: state.data, problem: state.problem, isOld: Boolean(state.isOld), loading: state.key !== key, reload };
}

export type Act = { busy: boolean; problem: string; run: (act: () => Promise<unknown>) => Promise<void> };

/** Runs one act at a time, and keeps what went wrong. */
export function useAct(): Act {
  const { refresh } = useSession();
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  const running = useRef(false);

  async function run(act: () => Promise<unknown>) {
    if (running.current) {
      setProblem("The server has not answered yet. Wait a moment.");
      return;
    }
    running.current = true;
    setBusy(true);
    setProblem("");
    try {
      await act();
      setProblem("");
      await refresh();
    } catch (error) {
      setProblem(explainAct(error));
      // A second try must not wait for a server that may be hanging.
      refresh();
    }
    running.current = false;
    setBusy(false);
  }

  return { busy, problem, run };
}
