// Moving between the overview and a session. Going back returns to the link that was followed.

const IS_ONE_SESSION = OVERVIEW.rows.length === 1; // it is then shown below the overview
const OVERVIEW_HASH = "#overview";

const places = new Map(); // where each entry of the history was left, by the entry's state
let placeInOverview = null;
let shownSession = 0;

function sessionIn(hash) {
  const number = Number(/^#s(\d+)/.exec(hash)?.[1]);
  return OVERVIEW.rows[number - 1] ? number : 0;
}

function showView(hash) {
  const number = IS_ONE_SESSION ? 1 : sessionIn(hash);
  if (number && number !== shownSession) {
    const back = element("a", {}, "← Back to the overview");
    const bar = !IS_ONE_SESSION && element("nav", { class: "back", "aria-label": "Back" }, back);
    byId("session").replaceChildren();
    filled(byId("session"), {}, [bar, sessionElements(number)]);
    shownSession = number;
  }
  document.querySelector(".back a")?.setAttribute("href", OVERVIEW_HASH + listQuery());
  byId("session").hidden = !number;
  hideCollidingLabels();
  byId("overview").hidden = Boolean(number) && !IS_ONE_SESSION;
}

function goToTarget(hash) {
  const [id, query] = hash.slice(1).split("?");
  if (query && byId("list")) setFilters(query);
  const fallback = byId(`s${sessionIn(hash)}`) ?? document.querySelector("h1");
  const target = byId(id)?.hasAttribute("tabindex") ? byId(id) : fallback;
  target.closest("details")?.setAttribute("open", "");
  target.focus({ preventScroll: true });
  // A tall problem, if centred, would have its heading out of sight.
  const isSmallLine = target.matches("li") && target.offsetHeight < innerHeight / 2;
  if (target.matches("h1, article > nav + h2")) scrollTo(0, 0);
  else target.scrollIntoView({ block: isSmallLine ? "center" : "start" });
}

// The link is gone if its list or its session has been drawn again.
function returnTo({ link, top }) {
  const href = link.getAttribute("href");
  const twins = [link, ...document.links].filter((each) => each.getAttribute("href") === href);
  const found = twins.find((each) => each.offsetParent);
  if (!found) return false;
  found.focus({ preventScroll: true });
  scrollBy(0, found.getBoundingClientRect().top - top);
  return true;
}

function arrive(place) {
  showView(location.hash);
  if (!place || !returnTo(place)) goToTarget(location.hash);
}

function follow(link) {
  const place = { link, top: link.getBoundingClientRect().top };
  if (history.state === null) history.replaceState(Math.random(), "");
  places.set(history.state, place);
  if (byId("overview").contains(link)) placeInOverview = place;
  history.pushState(null, "", link.hash);
  arrive(link.hash.startsWith(OVERVIEW_HASH) ? placeInOverview : null);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!link || opensElsewhere) return;
  event.preventDefault();
  follow(link);
});

history.scrollRestoration = "manual";
addEventListener("popstate", () => arrive(places.get(history.state)));
showView(location.hash);
if (location.hash) goToTarget(location.hash);
