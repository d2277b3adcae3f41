import { useState } from "preact/hooks";
import { ProfileChoice } from "../shared/ProfileChoice";
import { describe, RequestError } from "../shared/request";
import { answer, type Question } from "./question";

type Props = { question: Question; token: string; onEnded: () => void };

export function Choice({ question, token, onEnded }: Props) {
  const [profile, setProfile] = useState(question.profiles.find((offer) => !offer.writes)?.name ?? "");
  const [problem, setProblem] = useState("");
  const [answered, setAnswered] = useState(false);

  async function send(allow: boolean) {
    setAnswered(true);
    setProblem("");
    try {
      await answer(token, allow, profile);
    } catch (error) {
      if (error instanceof RequestError && error.status === 401) {
        onEnded();
      }
      setProblem(describe(error));
      setAnswered(false);
    }
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    send(true);
  }

  if (answered) {
    return <p role="status">Returning to the app. If it has opened by itself, you can close this page.</p>;
  }
  return (
    <form class="stack" onSubmit={submit}>
      {question.profiles.length === 0 ? (
        <p class="notice bad">There is no profile that your account could give to an app. Ask the shop's owner.</p>
      ) : (
        <fieldset class="stack">
          <legend>What may it do?</legend>
          {question.profiles.map((offer) => (
            <ProfileChoice
              key={offer.name}
              profile={{ ...offer, writes: offer.writes && !question.read_only }}
              chosen={offer.name === profile}
              onChoose={() => setProfile(offer.name)}
            />
          ))}
        </fieldset>
      )}
      <p class="quiet">
        {question.read_only && "The app asks only to read, so it will change nothing under any profile. "}
        It never gets more rights than you have, and you can disconnect it at any time, under Agents in the shop's agent
        console.
      </p>
      {problem && (
        <p class="notice bad" role="alert">
          {problem}
        </p>
      )}
      <div class="answers">
        <button type="button" onClick={() => send(false)}>
          Cancel
        </button>
        <button class="primary" type="submit" disabled={question.profiles.length === 0}>
          Connect
        </button>
      </div>
    </form>
  );
}
