// Makes one call with the SDK's client, and aborts it when a line comes on standard input. Like a
// load balancer, it sends the cancellation to another replica. It stays connected until its input ends.
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const { url, replica, token, call } = JSON.parse(process.argv[2]);

async function balanced(to, init) {
  if (!init?.body?.includes("notifications/cancelled")) {
    return fetch(to, init);
  }
  const response = await fetch(replica, init);
  console.log(response.status);
  return response;
}

const client = new Client({ name: "aborting-client", version: "1" });
const requestInit = { headers: { Authorization: `Bearer ${token}` } };
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit, fetch: balanced }));
const stop = new AbortController();
client.callTool(call, undefined, { signal: stop.signal }).catch(() => {});
for await (const _ of createInterface({ input: process.stdin })) {
  stop.abort();
}
await client.close();
