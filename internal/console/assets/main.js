const views = {
  activity: ["Activity", activityView],
  approvals: ["Approvals", approvalsView],
  budgets: ["Budgets", budgetsView],
  tools: ["Tools", toolsView],
};

function go(view, params) {
  const before = location.hash;
  location.hash = params.size ? `${view}?${params}` : view;
  if (location.hash === before) attempt(render);
}

async function attempt(action) {
  byId("problem").textContent = byId("done").textContent = "";
  try {
    await action();
  } catch (error) {
    if (error.status === 401) showSignIn();
    byId("problem").textContent = visible(error.message);
    byId("problem").scrollIntoView({ block: "nearest" });
  }
}

let renders = 0;

async function render() {
  if (byId("nav").hidden) return;
  const [asked, query] = location.hash.slice(1).split("?");
  const name = Object.hasOwn(views, asked) ? asked : "activity";
  const [title, view] = views[name];
  const turn = ++renders;
  const [content] = await Promise.all([view(new URLSearchParams(query)), countWaiting()]);
  // A slower, older answer must not replace a newer one.
  if (turn !== renders) return;
  const focused = document.activeElement.id;
  const heading = el("h1", { tabindex: -1 }, title);
  byId("view").replaceChildren(el("div", { "data-view": name }, heading, content));
  for (const link of byId("nav").children) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  document.title = `${title} · Agent console`;
  (focused && byId(focused) && !byId(focused).disabled ? byId(focused) : heading).focus({ preventScroll: true });
}

async function countWaiting() {
  const { data } = await api("approvals");
  byId("waiting").textContent = data.length;
  byId("waiting").hidden = !data.length;
}

function showSignedIn(signedIn) {
  byId("sign-in").hidden = signedIn;
  byId("nav").hidden = byId("account").hidden = !signedIn;
}

function showSignIn() {
  renders++;
  sessionStorage.removeItem("mcp.token");
  sessionStorage.removeItem("mcp.session");
  byId("view").replaceChildren();
  byId("detail").close();
  showSignedIn(false);
}

async function enter(token) {
  const { data } = await api("me", { token });
  if (token) sessionStorage.setItem("mcp.token", token);
  byId("who").textContent = data.id;
  showSignedIn(true);
  await render();
}

function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(async () => {
      await action(Object.fromEntries(new FormData(event.target)));
      event.target.reset();
    });
  });
}

onSubmit("with-token", ({ token }) => enter(token.trim()));
onSubmit("with-password", async (body) => {
  await enter((await request("auth-with-password", { token: null, body })).data.token);
  sessionStorage.setItem("mcp.session", "ours");
});

// Only a session that this page opened is ended; a pasted token may be in use elsewhere.
byId("sign-out").addEventListener("click", () => attempt(async () => {
  const ending = sessionStorage.getItem("mcp.session") && request("auth-logout", { body: {} });
  showSignIn();
  await ending;
}));

addEventListener("hashchange", () => attempt(render));
setInterval(() => byId("nav").hidden || document.hidden || countWaiting().catch(() => {}), 15_000);

// With no token this still works where the app has its own authentication.
enter(sessionStorage.getItem("mcp.token")).catch((error) => {
  if (error.status === 401 || error.status === 403) return showSignIn();
  showSignedIn(!byId("nav").hidden);
  byId("problem").textContent = visible(error.message);
});
