import { useLoad } from "./lib/load";
import { link } from "./lib/route";
import type { LimitHolds, MonthPage, Verdict } from "./lib/types";
import { profileName } from "./lib/words";
import { Days } from "./month/Days";
import { News } from "./parts/Entries";
import { Export } from "./parts/Export";
import { Periods } from "./parts/Periods";
import { Await, Card, Screen } from "./parts/Screen";
import "./styles/activity.css";

const verdicts: [Verdict, string][] = [
  ["approved", "approved"],
  ["denied", "denied"],
  ["waiting", "waiting"],
  ["lapsed", "never answered"],
];

function Holds({ holds }: { holds: LimitHolds[] }) {
  if (holds.length === 0) {
    return <p class="quiet">No request was held in these days.</p>;
  }
  return (
    <>
      <table class="sums holds">
        <thead>
          <tr>
            <th scope="col">Limit</th>
            <th scope="col">Answers</th>
            <th scope="col">Held</th>
          </tr>
        </thead>
        <tbody>
          {holds.map(({ profile, limit, held, answers }) => (
            <tr key={`${profile} ${limit}`}>
              <th scope="row">
                {limit}
                <p class="quiet">{profile ? profileName(profile) : "All agents"}</p>
              </th>
              <td>
                {verdicts
                  .filter(([verdict]) => answers[verdict])
                  .map(([verdict, text]) => (
                    <p key={verdict}>
                      {answers[verdict]?.toLocaleString("en")} {text}
                    </p>
                  ))}
              </td>
              <td>{held.toLocaleString("en")}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="quiet">
        A request that passed two limits counts under both. If you approve nearly all that a limit holds, it may be too
        tight. <a href={link("limits")}>See the limits</a>
      </p>
    </>
  );
}

export function Month() {
  // Its sums are too costly to make again at every write.
  const loaded = useLoad<MonthPage>("month", { live: false });
  return (
    <Screen title="The last 30 days">
      <Periods current={1} />
      <Await loaded={loaded}>
        {({ series, holds, up_to }) => (
          <>
            {series.map((each) => (
              <Card key={each.id} title={each.label}>
                <Days series={each} />
              </Card>
            ))}
            <p class="quiet">
              {series.length > 1
                ? "Money is counted as limits count it: with changes that are still to check, or were undone later."
                : "No agent has moved money in these days."}
            </p>
            <Card title="What limits held">
              <Holds holds={holds} />
            </Card>
            <Export filter={{ period: "30d", up_to }} />
            <News upTo={up_to} onShow={loaded.reload} />
          </>
        )}
      </Await>
    </Screen>
  );
}
