// Usage: oauth-client.mjs 1|2 URL REDIRECT. Connects that major version of the SDK from the bare URL.
// For each line "call N" it makes N calls at once and prints their results, with the address of the
// consent page if it is needed. Any other line is where that page sent the person. e2e/oauth drives it.
import { createInterface } from "node:readline";

const [major, url, redirectUrl] = process.argv.slice(2);
const { Client, StreamableHTTPClientTransport } =
  major === "2"
    ? await import("@modelcontextprotocol/client")
    : { ...(await import("@modelcontextprotocol/sdk/client/index.js")), ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")) };

const kept = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: `SDK ${major}`, redirect_uris: [redirectUrl], grant_types: ["authorization_code", "refresh_token"] },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => Object.assign(kept, { client }),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => Object.assign(kept, { tokens }),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => Object.assign(kept, { verifier }),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => Object.assign(kept, { discovery }),
  invalidateCredentials: () => delete kept.tokens,
  redirectToAuthorization: (authorize) => Object.assign(kept, { authorize }),
};

let transport;
let client;

async function call(times) {
  if (!client) {
    transport = new StreamableHTTPClientTransport(new URL(url), { authProvider });
    const fresh = new Client({ name: "oauth-client", version: "1" }, { versionNegotiation: { mode: "auto" } });
    await fresh.connect(transport);
    client = fresh;
  }
  const calls = await Promise.allSettled(Array.from({ length: times }, () => client.callTool({ name: "get_order", arguments: { id: 6 } })));
  return calls.map(({ value, reason }) => value?.structuredContent.number ?? reason.message);
}

for await (const line of createInterface({ input: process.stdin })) {
  if (line.startsWith("call ")) {
    delete kept.authorize;
    const results = await call(Number(line.slice(5))).catch((error) => [error.message]);
    console.log(JSON.stringify({ results, authorize: kept.authorize }));
  } else {
    const answer = new URL(line).searchParams;
    await transport.finishAuth(major === "2" ? answer : answer.get("code"));
  }
}
await client?.close();
