import { render } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import "../shared/base.css";
import { describe, sentence } from "../shared/request";
import { SignIn } from "../shared/SignIn";
import { Choice } from "./Choice";
import "./consent.css";
import { type Question, readQuestion } from "./question";

const forbidden = "This account or token may not connect agents to the shop. Ask the shop's owner.";

const ended = "Your session has ended, so nothing was connected. Sign in again to carry on.";

/** A name must not seem to end early, and go on in the page's own voice. */
function withoutQuotes(name: string): string {
  return name.replace(/\p{Quotation_Mark}/gu, "'");
}

function App({ question }: { question: Question }) {
  return (
    <>
      <p>
        {question.client ? (
          <>
            An app that calls itself <q class="theirs">{withoutQuotes(question.client)}</q>
          </>
        ) : (
          "An app"
        )}
        {question.client_host ? (
          <>
            , from <strong>{question.client_host}</strong>,
          </>
        ) : (
          ", which nobody vouches for,"
        )}{" "}
        asks to work in your shop.{" "}
        {question.returns_to && (
          <>
            Access goes to <strong>{question.returns_to}</strong>.
          </>
        )}
      </p>
      <p class={question.local ? "notice" : "quiet"}>
        {question.local && "That is a program on this device, and any program can use any name. "}
        Go on only if you started this yourself, just now.
      </p>
    </>
  );
}

function Account({ question, onLeave }: { question: Question; onLeave: () => void }) {
  return (
    <div class="account">
      <p class="quiet">
        Signed in{" "}
        {question.account && (
          <>
            as <strong>{question.account}</strong>
          </>
        )}
      </p>
      <button type="button" class="link" onClick={onLeave}>
        Use another account
      </button>
    </div>
  );
}

function Consent() {
  const [question, setQuestion] = useState<Question>();
  const [token, setToken] = useState("");
  const [problem, setProblem] = useState("");
  const [notice, setNotice] = useState("");
  const heading = useRef<HTMLHeadingElement>(null);

  useEffect(() => {
    readQuestion("").then(setQuestion, (error) => setProblem(describe(error)));
  }, []);

  async function signIn(given: string) {
    setQuestion(await readQuestion(given));
    setToken(given);
    heading.current?.focus();
  }

  function leave(why: string) {
    setToken("");
    setNotice(why);
    heading.current?.focus();
  }

  const fault = question?.fault ? `The app's request cannot be served. ${sentence(question.fault)}` : problem;
  return (
    <main>
      <div class="card stack">
        <h1 ref={heading} tabIndex={-1}>
          {token || fault ? `Connect an app to ${question?.shop || "your shop"}` : "Sign in to connect an app"}
        </h1>
        {fault && (
          <p class="notice bad" role="alert">
            {fault}
          </p>
        )}
        {question?.redirect && <a href={question.redirect}>Return to {question.returns_to}</a>}
        {question && !fault && (
          <>
            <App question={question} />
            {token ? (
              <>
                <Account question={question} onLeave={() => leave("")} />
                <Choice question={question} token={token} onEnded={() => leave(ended)} />
              </>
            ) : (
              <>
                {notice && (
                  <p class="notice" role="alert">
                    {notice}
                  </p>
                )}
                <SignIn url="sign-in" forbidden={forbidden} onToken={signIn} />
              </>
            )}
          </>
        )}
      </div>
    </main>
  );
}

document.title = "Connect an app";
render(<Consent />, document.body.appendChild(document.createElement("div")));
