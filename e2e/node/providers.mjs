// Reads a list of MCP tools from standard input, and prints why each provider's
// library refuses each one, if it does. Nothing is sent anywhere.
// e2e/conformance/providers_test.go judges that.
import { json } from "node:stream/consumers";
import { GoogleGenAI } from "@google/genai";
import { mcpToFunctionTool } from "@openai/agents";

// The library logs its reason, and falls back to a tool that is not strict.
function openai(tool) {
  let reason = "not strict";
  console.warn = (...words) => (reason = words.join(" "));
  return mcpToFunctionTool(structuredClone(tool), { name: "shop" }, true).strict ? "" : reason;
}

// The converter is private, and runs when a request is built.
let requests = 0;
globalThis.fetch = async () => {
  requests++;
  return Response.json({});
};
const google = new GoogleGenAI({ apiKey: "unused", httpOptions: { baseUrl: "http://127.0.0.1" } });

async function gemini({ name, description, inputSchema }) {
  const tools = [{ functionDeclarations: [{ name, description, parameters: structuredClone(inputSchema) }] }];
  const before = requests;
  try {
    await google.models.generateContent({ model: "unused", contents: "unused", config: { tools } });
    return requests > before ? "" : "no request was built";
  } catch (error) {
    return error.message;
  }
}

const verdicts = [];
for (const tool of await json(process.stdin)) {
  verdicts.push({ name: tool.name, openai: openai(tool), gemini: await gemini(tool) });
}
console.log(JSON.stringify(verdicts));
