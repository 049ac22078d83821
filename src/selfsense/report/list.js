// The list of sessions: its filters and its order.

const FIRST_ROWS = 25;
const MORE_ROWS = 200;
const LIKELY = 30; // percent; about twice the usual chance of an objection
const FILTERS = ["search", "project", "check", "week"];
const TEXT_COLUMNS = ["title", "project"];
const COLLATOR = new Intl.Collator(undefined, { numeric: true });
const USUAL_ORDER = { key: "gravity", descending: true };

const list = { ...USUAL_ORDER, matching: [] };

function matchingRows() {
  const [, project, check, week] = FILTERS.map((name) => byId(name).value);
  const patterns = searchPatterns();
  return OVERVIEW.rows
    .filter((row) => !project || row.project === project)
    .filter((row) => !check || check in row.problems)
    .filter((row) => !week || row.week === week)
    .filter((row) => hasAll(row, patterns));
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
  return !tags.length && row.line ? soft("Only a line to write down") : tags;
}

function rowElement(row) {
  const cell = (key, ...children) => element("td", { class: key }, children);
  const narrowOnly = (text) => element("span", { class: "narrow" }, text);
  return element(
    "tr",
    {},
    cell("title", element("a", { href: `#s${row.number}${listQuery()}` }, row.title), snippet(row)),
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
  const isSorted = wanted.get("sort") in OVERVIEW.rows[0];
  Object.assign(list, isSorted ? { key: wanted.get("sort"), descending: wanted.has("down") } : USUAL_ORDER);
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
  history.replaceState(null, "", `#sessions${listQuery()}`);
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
    for (const name of FILTERS) byId(name).value = "";
    changeList();
    byId("search").focus();
  });
  drawList();
}
