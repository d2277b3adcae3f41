import type { Agent, Approval } from "../lib/types";
import type { Mark } from "./Text";

const approvalMarks: Record<Approval["status"], Mark> = {
  waiting: ["Waiting", "warn"],
  approved: ["Approved, not run yet", "info"],
  used: ["Approved and used", "good"],
  denied: ["Denied", "plain"],
  expired: ["Expired", "plain"],
  outdated: ["Out of date", "plain"],
};

export function markOfApproval({ status, failure }: Approval): Mark {
  if (failure) {
    return [failure.is_partial ? "Approved, partly done" : "Approved, but it failed", "bad"];
  }
  return approvalMarks[status];
}

export const agentMarks: Record<Agent["status"], Mark> = {
  active: ["Active", "good"],
  paused: ["Paused", "bad"],
  expired: ["Expired", "plain"],
  revoked: ["Access ended", "plain"],
};
