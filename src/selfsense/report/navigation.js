// Moving between the overview and a session. Going back returns to the link that was followed.
// The address always holds the list's filters, and each entry of the history where it was left,
// so both outlast a reload.

const IS_ONE_SESSION = OVERVIEW.rows.length === 1; // it is then shown below the overview
const OVERVIEW_HASH = "#overview";

let shownSession = ""; // its number, and the search that is marked in it

function sessionIn(hash) {
  const number = Number(/^#s(\d+)/.exec(hash)?.[1]);
  return OVERVIEW.rows[number - 1] ? number : 0;
}

function drawSession(number) {
  const wanted = `${number}${listQuery()}`;
  if (wanted === shownSession) return;
  const back = element("a", { href: OVERVIEW_HASH + listQuery() }, "← Back to the overview");
  const bar = !IS_ONE_SESSION && element("nav", { class: "back", "aria-label": "Back" }, back);
  byId("session").replaceChildren();
  filled(byId("session"), {}, [bar, sessionElements(number)]);
  markMatches([...document.querySelectorAll(".turn")]);
  shownSession = wanted;
}

function showView(hash) {
  const query = /\?.*/.exec(hash)?.[0] ?? "";
  if (byId("list") && query !== listQuery()) setFilters(query);
  const number = IS_ONE_SESSION ? 1 : sessionIn(hash);
  if (number) drawSession(number);
  byId("session").hidden = !number;
  hideCollidingLabels();
  byId("overview").hidden = Boolean(number) && !IS_ONE_SESSION;
}

function unfold(target) {
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

function targetOf(hash) {
  const [id] = hash.slice(1).split("?");
  const heading = byId(`s${sessionIn(hash)}`);
  if (heading?.id === id) return document.querySelector(".turn mark[tabindex]") ?? heading;
  return byId(id)?.hasAttribute("tabindex") ? byId(id) : (heading ?? document.querySelector("h1"));
}

function goTo(target) {
  unfold(target);
  target.focus({ preventScroll: true });
  // A tall problem, if centred, would have its heading out of sight.
  const isSmall = target.matches("li, mark") && target.offsetHeight < innerHeight / 2;
  if (target.matches("h1, article > nav + h2")) scrollTo(0, 0);
  else target.scrollIntoView({ block: isSmall ? "center" : "start" });
}

function linksTo(href) {
  return [...document.links].filter((link) => link.getAttribute("href") === href && !link.closest("[hidden]"));
}

function placeOf(link) {
  const href = link.getAttribute("href");
  const rows = byId("list")?.tBodies[0].rows.length ?? 0;
  return { href, index: linksTo(href).indexOf(link), top: link.getBoundingClientRect().top, rows };
}

function returnTo({ href, index, top, rows }) {
  if (rows) addRows(Math.max(0, rows - byId("list").tBodies[0].rows.length));
  const link = linksTo(href)[index];
  if (!link) return false;
  unfold(link);
  link.focus({ preventScroll: true });
  scrollBy(0, link.getBoundingClientRect().top - top);
  return true;
}

function arrive(place) {
  showView(location.hash);
  if (!place || !returnTo(place)) goTo(targetOf(location.hash));
}

function follow(link) {
  const left = placeOf(link);
  const inOverview = byId("overview").contains(link) ? left : history.state?.inOverview;
  history.replaceState({ ...history.state, left }, "");
  history.pushState({ inOverview }, "", link.hash.includes("?") ? link.hash : link.hash + listQuery());
  arrive(link.hash.startsWith(OVERVIEW_HASH) && inOverview);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!link || opensElsewhere) return;
  event.preventDefault();
  follow(link);
});

history.scrollRestoration = "manual";
addEventListener("popstate", () => arrive(history.state?.left));
if (location.hash || history.state) arrive(history.state?.left);
else showView("");
