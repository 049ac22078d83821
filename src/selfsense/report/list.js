// The list of sessions: its search, its filters and its order.

const FIRST_ROWS = 25;
const MORE_ROWS = 200;
const LIKELY = 30; // percent; about twice the usual chance of an objection
const FILTERS = ["search", "project", "check", "week"];
const TEXT_COLUMNS = ["title", "project"];
const COLLATOR = new Intl.Collator(undefined, { numeric: true });
const SNIPPET_REACH = 50; // characters
const SEARCHED_DATES = [DAY, new Intl.DateTimeFormat("en-GB", { dateStyle: "long" }), new Intl.DateTimeFormat("sv-SE")];
const DATE_OR_WORD = /\b\d{1,2} (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?: \d{4})?|\S+/g;

const list = { key: "gravity", descending: true, matching: [] };

// A date is found as the list writes it, with its month in full, and as 2026-03-01.
function datesOf(story) {
  const times = [story.started, ...story.turns.map((turn) => turn.at)].filter(Boolean);
  const days = new Map(times.map((at) => [new Date(at * 1000).toDateString(), at * 1000]));
  return [...days.values()].map((at) => SEARCHED_DATES.map((format) => format.format(at)).join(" · "));
}

function searchedParts(row) {
  const story = storyOf(row.number);
  const parts = story.turns.map((turn) => [
    turn.whole || turn.asked,
    turn.steps.map((step) => [step.whole || step.text, step.detail, step.claims, OVERVIEW.labels[step.check]]),
  ]);
  return [row.title, datesOf(story), parts, row.project, story.file].flat(Infinity).filter(Boolean);
}

function searchedText(row) {
  row.searched ??= searchedParts(row).join("\n").toLowerCase();
  return row.searched;
}

// A date with spaces in it is one word: its parts could be found anywhere.
function searchWords() {
  return byId("search").value.toLowerCase().match(DATE_OR_WORD) ?? [];
}

function snippet(row) {
  const [word] = searchWords();
  const text = word && searchedParts(row).find((part) => part.toLowerCase().includes(word));
  if (!text) return null;
  const start = text.toLowerCase().indexOf(word);
  const end = start + word.length;
  return element(
    "p",
    { class: "snippet soft" },
    start > SNIPPET_REACH && "…",
    text.slice(Math.max(0, start - SNIPPET_REACH), start),
    element("mark", {}, text.slice(start, end)),
    text.slice(end, end + SNIPPET_REACH),
    text.length > end + SNIPPET_REACH && "…",
  );
}

function matchingRows() {
  const [, project, check, week] = FILTERS.map((name) => byId(name).value);
  const words = searchWords();
  return OVERVIEW.rows
    .filter((row) => !project || row.project === project)
    .filter((row) => !check || check in row.problems)
    .filter((row) => !week || row.week === week)
    .filter((row) => words.every((word) => searchedText(row).includes(word)));
}

// What is unknown comes last, in either direction.
function compareRows(one, other) {
  const [first, second] = [one[list.key], other[list.key]];
  if (first === null || second === null) return (first === null) - (second === null);
  const order = TEXT_COLUMNS.includes(list.key) ? COLLATOR.compare(first, second) : first - second;
  return list.descending ? -order : order;
}

function problemTags(row) {
  const tags = Object.entries(row.problems).map(([check, times]) => [
    element("span", { class: "tag" }, OVERVIEW.labels[check], times > 1 && ` ×${times}`),
    " ",
  ]);
  if (row.objection >= LIKELY) return [tags, soft(`An objection was ${row.objection}% likely, in the second reader's opinion`)];
  return !tags.length && row.teaches ? soft("Only a line to write down") : tags;
}

function rowElement(row) {
  const cell = (key, ...children) => element("td", { class: key }, children);
  const narrowOnly = (text) => element("span", { class: "narrow" }, text);
  return element(
    "tr",
    {},
    cell("title", element("a", { href: `#s${row.number}` }, row.title), snippet(row)),
    cell("gravity", problemTags(row)),
    cell("project", row.project),
    cell("started", day(row.started) || "undated"),
    cell("calls", row.calls.toLocaleString("en"), narrowOnly(row.calls === 1 ? " call" : " calls")),
    cell("peak", row.peak === null ? "n/a" : `${row.peak}%`, narrowOnly(" of context")),
  );
}

// Returns the first row that it added.
function addRows(most) {
  const body = byId("list").tBodies[0];
  const rows = list.matching.slice(body.rows.length, body.rows.length + most).map(rowElement);
  body.append(...rows);
  const left = list.matching.length - body.rows.length;
  byId("more").hidden = left === 0;
  byId("more").textContent =
    left > MORE_ROWS ? `Show ${MORE_ROWS} more of ${left.toLocaleString("en")}` : `Show ${left} more`;
  return rows[0];
}

function drawList() {
  list.matching = matchingRows().sort(compareRows);
  const isFiltered = FILTERS.some((name) => byId(name).value);
  const all = count(OVERVIEW.rows.length, "session");
  const some = `${list.matching.length.toLocaleString("en")} of ${all}`;
  byId("matches").textContent = isFiltered ? some : all;
  byId("order").textContent = list.key === "gravity" && list.descending ? ", the worst first" : "";
  byId("clear").hidden = !isFiltered;
  for (const header of byId("list").tHead.rows[0].cells) {
    const direction = list.descending ? "descending" : "ascending";
    header.ariaSort = header.dataset.key === list.key ? direction : null;
  }
  byId("list").tBodies[0].replaceChildren();
  addRows(FIRST_ROWS);
}

function setFilters(query) {
  const wanted = new URLSearchParams(query);
  for (const name of FILTERS) byId(name).value = wanted.get(name) ?? "";
  if (wanted.get("sort") in OVERVIEW.rows[0]) {
    Object.assign(list, { key: wanted.get("sort"), descending: wanted.has("down") });
  }
  drawList();
}

function listQuery() {
  if (!byId("list")) return "";
  const query = new URLSearchParams(FILTERS.map((name) => [name, byId(name).value]).filter(([, value]) => value));
  const isUsual = list.key === "gravity" && list.descending;
  if (!isUsual) query.set("sort", list.key);
  if (!isUsual && list.descending) query.set("down", "");
  return String(query) && `?${query}`;
}

// The address holds the list as it is, so a reload or a bookmark gives the same one.
function changeList() {
  drawList();
  history.replaceState(history.state, "", `#sessions${listQuery()}`);
}

function sortBy(key) {
  list.descending = key === list.key ? !list.descending : !TEXT_COLUMNS.includes(key);
  list.key = key;
  changeList();
}

if (byId("list")) {
  byId("search").addEventListener("input", changeList);
  for (const menu of document.querySelectorAll(".filters select")) {
    menu.addEventListener("change", changeList);
  }
  for (const header of byId("list").tHead.rows[0].cells) {
    header.firstElementChild.addEventListener("click", () => sortBy(header.dataset.key));
  }
  byId("more").addEventListener("click", () => addRows(MORE_ROWS).querySelector("a").focus());
  byId("clear").addEventListener("click", () => {
    setFilters("");
    changeList();
    byId("search").focus();
  });
  drawList();
}
