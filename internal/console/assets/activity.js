const outcomes = ["ok", "error", "held", "unknown", "pending", "dry_run", "replayed"];
const pageSize = 25;

// The filters live in the address, so that a view can be reloaded and shared.
async function activityView(params) {
  const query = new URLSearchParams([...params].filter(([name]) => name !== "from" && name !== "to"));
  for (const [name, days] of [["from", 0], ["to", 1]]) {
    const day = new Date(`${params.get(name)}T00:00`);
    if (!isNaN(day.setDate(day.getDate() + days))) query.set(name, day.toISOString());
  }
  const [rows, histogram] = await Promise.all([api(`audit?limit=${pageSize}&${query}`), api(`audit/histogram?${query}`)]);
  return [
    filterForm(params),
    chart(histogram.data),
    rows.data.length ? el("section", { class: "card" }, rowTable(rows.data), pager(rows.meta, params)) : empty("No call matches."),
  ];
}

function filterForm(params) {
  const select = (name, options) =>
    el("select", { name }, options.map(([value, text]) => el("option", { value, selected: value === params.get(name) }, text)));
  const input = (name, more) => el("input", { name, value: params.get(name), ...more });
  const submit = (event) => {
    event.preventDefault();
    go("activity", new URLSearchParams([...new FormData(event.target)].map(([name, value]) => [name, value.trim()]).filter(([, value]) => value)));
  };
  return el("form", { class: "card filters", submit, "aria-label": "Filters" },
    el("label", {}, "Show", select("kind", [["", "Writes"], ["read", "Reads"], ["all", "Both"]])),
    el("label", {}, "Outcome", select("outcome", [["", "Any"], ...outcomes.map((o) => [o, o])])),
    el("label", {}, "Tool", input("tool", { placeholder: "Any", autocapitalize: "off" })),
    el("label", {}, "Caller", input("caller", { placeholder: "Any", autocapitalize: "off" })),
    el("label", {}, "From", input("from", { type: "date" })),
    el("label", {}, "Through", input("to", { type: "date" })),
    el("button", { id: "apply" }, "Apply"));
}

function chart({ from, to, bars, partial }) {
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const peak = Math.max(...bars.map((bar) => sum(Object.values(bar))));
  const totals = outcomes.map((o) => [o, sum(bars.map((bar) => bar[o] ?? 0))]).filter(([, n]) => n);
  const span = (new Date(to) - new Date(from)) / bars.length;
  const columns = bars.map((bar, i) => {
    let y = peak;
    return outcomes.filter((o) => bar[o]).map((o) =>
      svg("rect", { class: o, x: i + 0.08, width: 0.84, y: (y -= bar[o]), height: bar[o] },
        svg("title", {}, `${bar[o]} ${o} from ${when(+new Date(from) + i * span)}`)));
  });
  const summary = totals.map(([o, n]) => `${n} ${o}`).join(", ") || "no calls";
  return el("section", { class: "card" },
    el("div", { class: "row spread" },
      el("h2", {}, "Calls by outcome"),
      el("div", { class: "row" }, totals.map(([o, n]) => badge(o, `${number(n)} ${o}`)), !peak && quiet("None in this period"), partial && quiet("newest only"))),
    svg("svg", { class: "chart", viewBox: `0 0 ${bars.length} ${peak || 1}`, preserveAspectRatio: "none", role: "img", "aria-label": summary }, columns),
    el("div", { class: "row spread quiet axis" }, quiet(when(from)), peak > 0 && quiet(`tallest bar: ${number(peak)}`), quiet(when(to))));
}

const rowTable = (rows) =>
  el("table", {},
    el("thead", {}, el("tr", {}, ["Time", "Tool", "Outcome", "Caller", "Arguments"].map((name) => el("th", { scope: "col" }, name)))),
    el("tbody", {}, rows.map((row) =>
      el("tr", {},
        el("td", { class: "quiet" }, when(row.called_at, "2-digit")),
        el("td", {}, el("button", { class: "link", "aria-haspopup": "dialog", click: () => showRow(row) }, row.tool)),
        el("td", {}, badge(row.outcome)),
        el("td", {}, row.caller),
        el("td", {}, el("code", { class: "quiet" }, JSON.stringify(row.arguments).slice(0, 300)))))));

function pager(meta, params) {
  const button = (text, page, disabled) =>
    el("button", { id: text, disabled, click: () => go("activity", new URLSearchParams({ ...Object.fromEntries(params), page })) }, text);
  return el("div", { class: "row spread" },
    quiet(`${meta.offset + 1}–${Math.min(meta.offset + meta.limit, meta.total)} of ${number(meta.total)}${meta.total_is_minimum ? "+" : ""}`),
    el("div", { class: "row" }, button("Newer", meta.page - 1, meta.page <= 1), button("Older", meta.page + 1, meta.page >= meta.total_pages)));
}

function showRow(row) {
  const dialog = byId("detail");
  dialog.replaceChildren(
    el("form", { method: "dialog", class: "row spread" }, el("h2", { id: "detail-title" }, `Row ${row.id}: ${row.tool}`), el("button", {}, "Close")),
    el("div", { class: "stack" },
      facts([
        ["Summary", row.summary], ["Outcome", badge(row.outcome)], ["Reason", row.reason], ["Detail", row.detail], ["Time", new Date(row.called_at).toLocaleString()],
        ["Took", `${row.duration_ms} ms`], ["Caller", row.caller], ["Through", [row.transport, row.client].filter(Boolean).join(", ")],
        ["Approval", row.approval_id], ["Approved by", row.approved_by], ["Settled by", row.resolved_by],
        ["Idempotency key", row.idempotency_key], ["Hash", row.hash && el("code", {}, row.hash)],
      ]),
      el("div", {}, el("h3", {}, "Arguments"), pretty(row.arguments))));
  dialog.showModal();
}

