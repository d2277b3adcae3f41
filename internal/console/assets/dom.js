// Agents and customers write most of what is shown, so the page is built from
// nodes and text only, never from markup.

const byId = (id) => document.getElementById(id);

// Spells out characters that could hide or reorder what a person approves.
const visible = (text) =>
  String(text).replace(/[^\P{C}\n\t]/gu, (c) => `\\u{${c.codePointAt(0).toString(16)}}`);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child instanceof Node) node.append(child);
    else if (child !== false && child != null) node.append(visible(child));
  }
  return node;
}

const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const quiet = (...children) => el("span", { class: "quiet" }, children);
const badge = (state, text = state) => el("span", { class: `badge ${state}` }, text);
const pretty = (value) => el("pre", {}, JSON.stringify(value, null, 2));
const empty = (text) => el("p", { class: "card quiet" }, text);
const number = (n) => n.toLocaleString();
const when = (time, second) =>
  new Date(time).toLocaleString([], { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second, hourCycle: "h23" });

const facts = (pairs) =>
  el("dl", {}, pairs.filter(([, value]) => value != null && value !== "").map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));

// Keeps an integer past 2^53 as it was written.
const parse = (text) =>
  JSON.parse(text, (_, value, context) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) && context ? JSON.rawJSON(context.source) : value);

async function request(path, { token = sessionStorage.getItem("mcp.token"), body } = {}) {
  const store = new URLSearchParams(location.search).get("store");
  const response = await fetch(`/api/admin/${path}`, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: {
      ...(body && { "Content-Type": "application/json" }),
      ...(token && { Authorization: `Bearer ${token}` }),
      ...(store && { "X-Litekart-Store": store }),
    },
  });
  const isJSON = response.headers.get("Content-Type")?.includes("json");
  const answer = isJSON ? parse(await response.text()) : {};
  if (!response.ok) {
    throw Object.assign(new Error(answer.error?.message ?? `The server answered ${response.status}.`), { status: response.status });
  }
  return answer;
}

const api = (path, options) => request(`x/mcp/${path}`, options);

