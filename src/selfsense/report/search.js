// Searching the sessions, and marking what was found.

const SNIPPET_REACH = 50; // characters
const SEARCHED_DATES = [DAY, new Intl.DateTimeFormat("en-GB", { dateStyle: "long" }), new Intl.DateTimeFormat("sv-SE")];
const DATE_OR_WORD = /\b(\d{1,2} (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))[a-z]*\b( \d{4})?|\S+/gi;

// A date is one word, however its month is shortened, and the 2nd is not the 12th.
function searchPatterns() {
  const typed = byId("search")?.value ?? "";
  return [...typed.matchAll(DATE_OR_WORD)].map(([word, dayAndMonth, year = ""]) => {
    const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return new RegExp(dayAndMonth ? `\\b${dayAndMonth.replace(/^0/, "")}[a-z]*${year}` : literal, "i");
  });
}

// As the list writes it, with its month in full, and as 2026-03-01.
function datesOf(story) {
  const times = [story.started, ...story.turns.map((turn) => turn.at)].filter(Boolean);
  const days = new Map(times.map((at) => [new Date(at * 1000).toDateString(), at * 1000]));
  return [...days.values()].map((at) => SEARCHED_DATES.map((format) => format.format(at)).join(" · "));
}

function searchedParts(row) {
  const story = storyOf(row.number);
  const inFull = (part) => part.whole || part.text;
  const parts = story.turns.map((turn) => [
    turn.whole || turn.asked,
    turn.steps.map((step) => [inFull(step), step.detail, step.claims, OVERVIEW.labels[step.check], step.evidence?.map(inFull)]),
  ]);
  return [row.title, datesOf(story), parts, row.project].flat(Infinity).filter(Boolean);
}

function hasAll(row, patterns) {
  return patterns.every((pattern) => pattern.test((row.searched ??= searchedParts(row).join("\n"))));
}

function snippet(row) {
  const [pattern] = searchPatterns();
  const text = pattern && searchedParts(row).find((part) => pattern.test(part));
  if (!text) return null;
  const { index: start, 0: found } = pattern.exec(text);
  const end = start + found.length;
  return element(
    "p",
    { class: "snippet soft" },
    start > SNIPPET_REACH && "…",
    text.slice(Math.max(0, start - SNIPPET_REACH), start),
    element("mark", {}, found),
    text.slice(end, end + SNIPPET_REACH),
    text.length > end + SNIPPET_REACH && "…",
  );
}

function textNodesIn(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

// Each match in a session's turns. Those of the first word can be gone to.
function markMatches(turns) {
  searchPatterns().forEach((pattern, place) => {
    const attributes = place ? {} : { tabindex: -1 };
    for (const node of turns.flatMap(textNodesIn)) {
      const parts = node.data.split(new RegExp(`(${pattern.source})`, "i"));
      if (parts.length > 1) node.replaceWith(...parts.map((part, index) => (index % 2 ? element("mark", attributes, part) : part)));
    }
  });
}
