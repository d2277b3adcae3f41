async function approvalsView() {
  const [waiting, all] = await Promise.all([api("approvals"), api("approvals?status=all")]);
  const past = all.data.filter((a) => a.status !== "waiting").slice(0, 20);
  return [
    waiting.data.length ? waiting.data.map(approvalCard) : empty("No call is waiting."),
    past.length > 0 && el("section", { class: "card" }, el("h2", {}, "Earlier"), past.map((a) =>
      el("p", { class: "row" }, badge(a.status), el("span", {}, `${a.id}: ${a.summary ?? a.tool}`),
        quiet(`for ${a.caller}`, a.decided_by && `, decided by ${a.decided_by}`, a.note && `: ${a.note}`)))),
  ];
}

function money({ amount_minor, currency }) {
  const format = new Intl.NumberFormat([], { style: "currency", currency });
  return format.format(amount_minor / 10 ** format.resolvedOptions().maximumFractionDigits);
}

const isMoney = (value) => Number.isInteger(value?.amount_minor) && /^[A-Z]{3}$/.test(value.currency);
const isRecord = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

// The fields that matter at a glance, where a record has them; the rest is one click away.
const headline = ["number", "title", "sku", "code", "status", "payment_status", "payment_provider", "name", "email", "price", "total", "refunded", "available"];

function recordSummary(title, record) {
  const shown = isRecord(record) ? headline.filter((field) => field in record) : [];
  return el("div", {},
    el("h3", {}, title),
    facts(shown.map((field) => [field, isMoney(record[field]) ? money(record[field]) : typeof record[field] === "object" ? null : record[field]])),
    el("details", { open: !shown.length }, el("summary", { class: "quiet" }, "Whole record, as it was when held"), pretty(record)));
}

/**
 * Lists a plan's effects once the reader asks for them.
 * @param {{id: number, changes: number}} approval
 * @returns {HTMLElement}
 */
function everyEffect(approval) {
  const list = el("ol", {});
  const load = () => attempt(async () => {
    const { data } = await api(`approvals/${approval.id}`);
    list.replaceChildren(...data.effects.map((/** @type {{summary: string}} */ effect) => el("li", {}, effect.summary)));
  });
  return el("details", {}, el("summary", { click: load }, `All ${number(approval.changes)} changes`), list);
}

function approvalCard(a) {
  const note = el("input", { maxlength: 500, autocomplete: "off" });
  const decide = (verb, run = false) => attempt(async () => {
    const { data } = await api(`approvals/${a.id}/${verb}`, { body: { note: note.value, run } });
    await render();
    const next = data.run ? ` ${data.run.error ?? "The call has run."}` : " It runs when the agent repeats its call.";
    byId("done").textContent = `Approval ${a.id} is ${data.status}.${verb === "approve" ? next : ""}`;
  });
  const currency = [a.before, ...Object.values(a.lookups ?? {})].map((record) => record?.currency).find(Boolean);
  const argument = (name, value) =>
    JSON.stringify(value) + (name.endsWith("_minor") && isMoney({ amount_minor: value, currency }) ? ` (${money({ amount_minor: value, currency })})` : "");
  return el("article", { class: "card" },
    el("div", { class: "row spread" }, el("h2", {}, `${a.caller} wants to call ${a.tool}`), quiet(`Approval ${a.id}, expires ${when(a.expires_at)}`)),
    a.summary && el("p", {}, el("strong", {}, a.summary)),
    (a.stays || a.undoable === false) && el("p", { class: "quiet" }, a.undoable === false && "This cannot be undone. ", a.stays),
    a.changes > 0 && everyEffect(a),
    a.reasons.map((reason) => el("p", { class: "held" }, reason)),
    el("div", { class: "columns" },
      el("div", {},
        el("h3", {}, "Arguments"),
        facts(Object.entries(a.arguments).map(([name, value]) => [name, argument(name, value)])),
        a.request && pretty(a.request.method ? { [`${a.request.method} ${a.request.path}`]: a.request.body ?? null } : a.request),
        (a.budgets ?? []).map((b) => el("p", { class: "quiet" }, `Takes ${number(b.amount)} from ${b.name}, which had ${number(Math.max(0, b.max - b.used))} left.`))),
      a.before && !Object.values(a.lookups ?? {}).some((record) => JSON.stringify(record) === JSON.stringify(a.before)) &&
        recordSummary("The record", a.before),
      Object.entries(a.lookups ?? {}).map(([name, record]) => recordSummary(`Looked up: ${name}`, record))),
    a.cannot_decide
      ? el("p", { class: "quiet" }, `You cannot decide: ${a.cannot_decide}.`)
      : el("div", { class: "decide" },
        el("label", {}, "Note (the agent reads that of a denial)", note),
        el("button", { class: "deny", "aria-label": `Deny ${a.id}`, click: () => decide("deny") }, "Deny"),
        el("button", { class: "approve primary", "aria-label": `Approve ${a.id}`, click: () => decide("approve") }, "Approve"),
        !a.sensitive && el("button", { class: "primary", "aria-label": `Run ${a.id} now`, click: () => decide("approve", true) }, "Approve and run")));
}

function period(seconds) {
  if (!seconds) return "in all";
  const [size, unit] = [[86400, "day"], [3600, "hour"], [60, "minute"], [1, "second"]].find(([size]) => seconds % size === 0);
  return seconds === size ? `in any ${unit}` : `in any ${seconds / size} ${unit}s`;
}

async function budgetsView() {
  const { data } = await api("budgets");
  if (!data.length) return empty("No tool has a budget.");
  return data.map((b) => el("article", { class: "card" },
    el("h2", {}, b.name),
    el("p", { class: "quiet" }, `Up to ${number(b.max)} ${period(b.per_seconds)}`, b.by && [" for each ", el("code", {}, b.by)], `, through ${b.tools.join(", ")}.`),
    b.by && !b.buckets.length && el("p", {}, "Nothing is used."),
    (b.by || b.buckets.length ? b.buckets : [{ by: "", used: 0 }]).map(({ by, used }) => el("div", {},
      el("p", { class: "row spread" }, el("span", {}, by || "Used"), el("span", { class: used > b.max && "held" }, `${number(used)} of ${number(b.max)}`)),
      el("meter", { max: b.max, value: used, low: b.max * 0.75, high: b.max * 0.95, optimum: 0, "aria-label": `${b.name} ${by}` })))));
}

async function toolsView() {
  const { data } = await api("tools");
  return data.map((tool) => el("article", { class: "card" },
    el("div", { class: "row" }, el("h2", {}, tool.name),
      tool.mutating ? badge("held", "writes") : badge("used", "reads"), tool.guarded && badge("ok", "guarded"),
      quiet(tool.rights.length ? `needs ${tool.rights.join(", ")}` : "needs no right")),
    el("p", {}, tool.description),
    tool.source ? el("details", {}, el("summary", { class: "quiet" }, tool.file), el("pre", {}, tool.source)) : quiet("Written in Go")));
}

