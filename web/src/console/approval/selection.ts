import { useState } from "preact/hooks";
import type { Choice } from "../lib/types";

export type Selection = {
  /** The numbers of the rows to leave out, rising. */
  leftOut: number[];
  /** Says that rows were ticked, and that their numbers may now mean other rows. */
  isLost: boolean;
  set: (rows: number[]) => void;
  toggle: (row: number) => void;
};

export function useSelection(choice?: Choice): Selection {
  const [ticked, setTicked] = useState<{ numbering?: string; rows: number[] }>({ rows: [] });
  const isCurrent = ticked.numbering === choice?.numbering;
  const leftOut = isCurrent ? ticked.rows : [];
  const set = (rows: number[]) => setTicked({ numbering: choice?.numbering, rows: [...rows].sort((a, b) => a - b) });
  const toggle = (row: number) => set(leftOut.includes(row) ? leftOut.filter((n) => n !== row) : [...leftOut, row]);
  return { leftOut, isLost: !isCurrent && ticked.rows.length > 0, set, toggle };
}

const mostListed = 20;

export function listRows(rows: number[]): string {
  const more = rows.length - mostListed;
  const first = `${rows.length === 1 ? "row" : "rows"} ${rows.slice(0, mostListed).join(", ")}`;
  return more > 0 ? `${first}, and ${more.toLocaleString("en")} more` : first;
}
