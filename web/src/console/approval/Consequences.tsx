import type { ComponentChildren } from "preact";
import type { Review } from "../lib/types";
import { count } from "../lib/words";
import { Icon, type IconName } from "../parts/Icon";

function Point({ icon, title, children }: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <li>
      <Icon name={icon} />
      <div>
        <strong>{title}</strong>
        {children && <p class="quiet">{children}</p>}
      </div>
    </li>
  );
}

function told({ messages, approval }: Review): string {
  if (messages === null) {
    return "Messages to customers could not be counted";
  }
  if (messages === 0) {
    return "No customer is sent a message";
  }
  return approval.changes ? `Customers get ${count(messages, "message")}` : "The customer will be told";
}

export function Consequences({ review, withWhy }: { review: Review; withWhy?: boolean }) {
  const { approval } = review;
  const isOpen = approval.status === "waiting" || approval.status === "approved";
  return (
    <ul class="points">
      {withWhy && (
        <Point icon="flag" title="Why it was held">
          {approval.why.join(" ")}
        </Point>
      )}
      <Point icon="undo" title={approval.undoable ? "It can be undone" : "It cannot be undone"}>
        {approval.stays}
      </Point>
      {isOpen && (
        <Point icon="mail" title={told(review)}>
          {review.sends_text &&
            (review.messages === 0
              ? "But others will be able to read the agent's own words."
              : "The agent's own words will be sent or published.")}
        </Point>
      )}
    </ul>
  );
}
