// The answers of the routes in internal/console. Amounts arrive as text, in the shop's currency.
import type { Section } from "../../shared/Explanation";

export type Actor = { id: string; name: string; claimed?: boolean; origin?: string };
export type Value = { text: string; theirs?: boolean };
export type Field = { label: string; before?: Value; value: Value };

export type Viewer = { id: string; name: string; person: boolean; shop: { name: string; time_zone: string } };

export type Status = {
  waiting: number;
  unknown: number;
  paused: { by: Actor; at: string; may_resume: boolean } | null;
  head: number;
  version: string;
};

export type Approval = {
  id: number;
  status: "waiting" | "approved" | "denied" | "used" | "expired" | "outdated";
  agent: Actor;
  agent_ended?: "revoked" | "expired";
  decider?: Actor;
  headline: string;
  customer?: string;
  why: string[];
  note?: string;
  changes?: number;
  sensitive?: boolean;
  undoable?: boolean;
  stays?: string;
  notices?: string[];
  repeats?: { row: number; at: string };
  left_out_summary?: string;
  cannot_decide?: string;
  failure?: { why: string; theirs?: string; is_partial?: boolean };
  requested_at: string;
  expires_at: string;
};

export type Row = { number: number; name?: string; left_out?: boolean };
export type Effect = { summary: string; earlier?: string; fields: Field[]; row?: Row; is_cause?: boolean };
export type Choice = { rows: number; causes?: number[]; numbering: string };

export type Review = {
  approval: Approval;
  would: "run" | "refuse" | "replaced" | "unchecked";
  obstacles?: string[];
  theirs?: string;
  successor?: number;
  seen?: string;
  earlier?: string;
  earlier_why?: string[];
  fresh: boolean;
  record: Field[];
  since: Field[];
  panel?: string;
  totals: Field[];
  money: boolean;
  messages: number | null;
  sends_text: boolean;
  asked?: Field[];
  effects: Effect[];
  listed: number;
  changed: number;
  choice?: Choice;
  next?: number;
  row?: number;
  outcome?: Outcome;
};

/** What a review comes to without the rows that are to be left out. */
export type Rest = Pick<Review, "totals" | "money" | "messages" | "sends_text"> &
  Pick<Approval, "headline" | "undoable" | "stays" | "notices">;

export type Run = { why?: string; theirs?: string; held_as?: number };

export type Outcome = "pending" | "ok" | "error" | "unknown" | "partial" | "held" | "dry_run" | "replayed";
export type Verdict = "waiting" | "approved" | "denied" | "lapsed";
export type Category = "changed" | "partial" | "held" | "refused" | "unknown" | "people" | "reads";

export type Entry = {
  id: number;
  at: string;
  who: Actor;
  category: Category;
  outcome: Outcome;
  headline: string;
  answer?: Verdict;
  examples?: string;
  left_out_summary?: string;
  why?: string;
  theirs?: string;
  automatic?: boolean;
  plan: boolean;
  made: number;
  unknown: number;
  undone: number;
  undoable: number;
  parent?: number;
  undoes?: number;
  approval?: number;
  approver?: Actor;
  settler?: Actor;
};

export type EntryInFull = Entry & {
  changed: Field[];
  sent: Field[];
  panel?: string;
  may_settle: boolean;
  evidence?: string;
  settling?: boolean;
  advice?: string[];
  row: object;
};

export type Bar = { from: string; counts: Partial<Record<Category, number>> };
export type ActivityPage = { entries: Entry[]; more: boolean; up_to: number; bars?: Bar[] };

export type UndoList = "undone" | "conflicts" | "permanent" | "already";
export type UndoItem = { row: number; summary: string; why?: string };
export type UndoReport = Record<UndoList, UndoItem[]> & {
  counts: Record<UndoList | "in_part", number>;
  stopped?: string;
  preview?: string;
};

export type Quantity = { amount: number; text: string };
export type Series = {
  id: string;
  label: string;
  total: Quantity;
  agents: (Quantity & { who: Actor })[];
  days: (Quantity & { from: string; parts: (Quantity & { agent: number })[] })[];
};
export type LimitHolds = { profile?: string; limit: string; held: number; answers: Partial<Record<Verdict, number>> };
export type MonthPage = { series: Series[]; holds: LimitHolds[]; up_to: number };

export type Limit = {
  profile: string;
  choice: { measure: string; by: string; per: string; over: string };
  figure: string;
  locked: boolean;
  may_adjust: boolean;
  adjusted?: { in_file: string; afterwards: string; until?: string; by: Actor };
};

export type Judgement = "run" | "hold" | "refuse";

export type PastWeek = {
  was: Partial<Record<Judgement, number>>;
  now: Partial<Record<Judgement, number>>;
  changed: number;
  examples: { row: number; at: string; headline: string; was: Judgement; now: Judgement }[];
  peak: string;
  unjudged: number;
};

export type Adjustment = {
  text: string;
  figure: string;
  until?: string;
  yaml: string;
  worst_day: string[];
  worst_day_was: string[];
  week?: PastWeek;
};

export type Use = { used: string; max: string; left: string; seconds: number; share: number };
export type Meter = Partial<Use> & { text: string; money: boolean; shared?: boolean; counters?: string; limit?: Limit };
export type LimitGroup = { profile?: string; agents: number; meters: Meter[] };
export type Counter = Use & { by: string; row: number; last: string };

export type Agent = Actor & {
  kind: "key" | "grant";
  status: "active" | "paused" | "expired" | "revoked";
  profile?: string;
  description?: string;
  writes: boolean;
  created_by: Actor;
  created_at: string;
  expires_at: string;
  idle_days?: number;
  last_acted?: string;
  meters: Meter[];
  tools?: string[];
  moves_to?: string[];
  may_rotate?: boolean;
  may_resume?: boolean;
  may_revoke?: boolean;
  may_undo?: boolean;
};

export type Profile = {
  name: string;
  description: string;
  sections: Section[];
  usable: boolean;
  writes: boolean;
  withheld: string[];
};

export type Tool = {
  name: string;
  title: string;
  mutating: boolean;
  limits: string[];
  profiles: { name: string; limits: string[] }[];
};
