import type { ComponentChildren } from "preact";
import type { Review } from "../lib/types";
import { count, useClock } from "../lib/words";
import { Icon, type IconName } from "../parts/Icon";
import { Sentence } from "../parts/Text";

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
  const clock = useClock();
  const isOpen = approval.status === "waiting" || approval.status === "approved";
  return (
    <ul class="points">
      {withWhy && (
        <Point icon="flag" title="Why it was held">
          {approval.why.join(" ")}
        </Point>
      )}
      {!withWhy && approval.repeats && (
        <Point icon="alert" title="This would make the same change a second time">
          It was last made {clock.moment(approval.repeats.at)}.
        </Point>
      )}
      {approval.notices && (
        <Point icon="alert" title="Keep in mind">
          <Sentence text={approval.notices.join(" ")} />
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
