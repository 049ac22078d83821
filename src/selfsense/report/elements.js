// Making elements. Text from a transcript only ever becomes a text node.
"use strict";

const byId = (id) => document.getElementById(id);
const OVERVIEW = JSON.parse(byId("overview-data").textContent);
const DAY = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", year: "numeric" });
const SHORT_DAY = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short" });
const CLOCK = new Intl.DateTimeFormat("en-GB", { hour: "2-digit", minute: "2-digit" });
const ZONE = new Intl.DateTimeFormat("en-GB", { timeZoneName: "short" });
const COPIED_FOR = 2000; // milliseconds

// A child that is false, empty or missing is left out.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) {
    if (child) node.append(child);
  }
  return node;
}

function element(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function shape(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function soft(...children) {
  return element("span", { class: "soft" }, children);
}

function fold(summary, ...children) {
  return element("details", {}, element("summary", {}, summary), children);
}

function withQuotations(text) {
  return text.split(/«([^»]*)»/).map((part, index) => (index % 2 ? element("q", {}, part) : part));
}

function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

function dotted(...parts) {
  return parts.filter(Boolean).join(" · ");
}

const day = (at) => (at ? DAY.format(at * 1000) : "");
const shortDay = (at) => (at ? SHORT_DAY.format(at * 1000) : "");
const clock = (at) => (at ? CLOCK.format(at * 1000) : "");
const zone = (at) => ZONE.formatToParts(at * 1000).at(-1).value;

// The page leaves out fields that are empty.
function storyOf(number) {
  const story = { turns: [], context: [], ...JSON.parse(byId(`story-${number}`).textContent) };
  const empty = { asked: "", whole: "", calls: 0, steps: [], notes: [], scores: {}, opinions: [] };
  story.turns = story.turns.map((turn) => ({ ...empty, ...turn }));
  return story;
}

async function copy(button) {
  const scope = button.closest(button.dataset.copy === "line" ? ".lesson" : ".advice");
  const lines = [...scope.querySelectorAll("pre")];
  button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(lines.map((line) => `${line.textContent}\n`).join(""));
    button.textContent = "Copied";
  } catch {
    // The browser withholds the clipboard.
    getSelection().setBaseAndExtent(lines[0], 0, lines.at(-1), 1);
    button.textContent = "Press Ctrl+C";
  }
  byId("announcement").textContent = button.textContent;
  setTimeout(() => (button.textContent = button.dataset.label), COPIED_FOR);
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", () => copy(button));
}
