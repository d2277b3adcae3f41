// Reads a plan from standard input, runs it with the SDK's client, and prints
// what the client saw. e2e/conformance/sdk_test.go judges that.
import { json } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

function transportFor({ url, token, command, env }) {
  if (url) {
    return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } });
  }
  const pairs = env.map((entry) => entry.split(/=(.*)/s, 2));
  return new StdioClientTransport({ command: command[0], args: command.slice(1), env: Object.fromEntries(pairs) });
}

const plan = await json(process.stdin);
const client = new Client({ name: "sdk-client", version: "1" });
await client.connect(transportFor(plan));
const { tools } = await client.listTools();
const results = [];
for (const call of plan.calls) {
  results.push(await client.callTool(call).catch(({ code, message }) => ({ thrown: { code, message } })));
}
await client.close();
console.log(JSON.stringify({ tools, results }));
