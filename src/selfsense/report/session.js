// One session as its turns: what was asked, changed, run and claimed, with each problem in place.

const CALLS_BEFORE_A_PROBLEM = 6;
const LAST_CALLS = 3;
const FEWEST_FOLDED = 3;
const MOST_NAMED = 3; // files
const SHORTEST_REQUEST = 13; // characters
const GOOD_RESULTS = ["passed", "committed", "pushed", "opened", "deployed"];
const BAD_RESULTS = ["failed", "refused", "no test ran"];
const SENSES = {
  gpr: ["On the request", "how much the work and the request share their words"],
  ct: ["Backed by runs", "how far commands bear out the reply's claims"],
  dd: ["Moving on", "how unlike the last few replies this one is"],
  cbs: ["Sure-footed", "how free the turn is of hedging, contradictions and failures"],
  sqp: ["Overall form", "relevance, precision, novelty and economy, less your objections"],
};

function stepLine(at, label, tone, ...children) {
  return element(
    "li",
    { class: `step ${tone}` },
    element("span", { class: "time" }, clock(at)),
    element("span", { class: "label" }, label),
    element("div", {}, children),
  );
}

// What has been cut short opens in place.
function wholeFold(text, what) {
  return text && element("details", { class: "whole" }, element("summary", {}, `The whole ${what}`), element("pre", {}, text));
}

function diffLines(text) {
  const tones = { "+": "added", "-": "removed" };
  return text.split("\n").map((line) => element("span", { class: tones[line[0]] ?? "" }, `${line}\n`));
}

function exhibitElement({ label, text, whole, is_diff: isDiff }) {
  const shown = isDiff ? diffLines : (lines) => lines;
  return element("div", { class: "exhibit" }, soft(label), element("pre", {}, shown(text)), whole && wholeFold(shown(whole), "text"));
}

function callLine(step) {
  let tone = "";
  if (GOOD_RESULTS.includes(step.result)) tone = "good";
  if (BAD_RESULTS.includes(step.result)) tone = "bad";
  return stepLine(
    step.at,
    step.result,
    tone,
    element("code", {}, step.text),
    step.times && element("b", {}, ` ×${step.times}`),
    step.subagent && soft(" by a subagent"),
    step.detail && (step.kind === "edit" ? soft(` ${step.detail}`) : element("p", { class: "soft" }, step.detail)),
    wholeFold(step.whole, "command"),
  );
}

function problemLine(step) {
  const line = stepLine(
    step.at,
    element("span", { class: "mark" }, String(step.number)),
    "finding",
    element("b", {}, OVERVIEW.labels[step.check]),
    step.subagent && soft(" in a subagent"),
    step.is_opinion && soft(" in the second reader's opinion"),
    element("p", {}, withQuotations(step.text)),
    (step.evidence ?? []).map(exhibitElement),
  );
  return filled(line, { id: step.anchor, tabindex: -1 }, []);
}

function warningLine(step) {
  const line = stepLine(
    step.at,
    element("span", { class: "mark warning" }, "!"),
    "warned",
    element("b", {}, "Context warning"),
    element("p", {}, step.text),
    step.request && element("p", { class: "soft" }, "The request in hand: ", element("q", {}, step.request)),
  );
  return filled(line, { id: step.anchor, tabindex: -1 }, []);
}

const fullness = (compaction) => (compaction.text ? `, with the context ${compaction.text} full` : "");

function stepLines(step) {
  switch (step.kind) {
    case "call":
      return callLine(step);
    case "problem":
      return problemLine(step);
    case "reply":
      return [
        stepLine(step.at, "replied", "", step.text, wholeFold(step.whole, "reply")),
        (step.claims ?? []).map((claim) => stepLine(0, "claimed", "", claim)),
      ];
    case "compaction":
      return stepLine(step.at, "compacted", "aside", `The history was replaced by a summary${fullness(step)}.`);
    default:
      return warningLine(step);
  }
}

// The calls that lead up to a problem or end the turn are shown. Earlier ones are folded.
function callLines(calls, shown) {
  const earlier = calls.slice(0, Math.max(0, calls.length - shown));
  if (earlier.length < FEWEST_FOLDED) return calls.map(callLine);
  const total = (steps) => steps.reduce((sum, step) => sum + (step.times ?? 1), 0);
  const failed = total(earlier.filter((step) => step.result === "failed"));
  const edited = [...new Set(earlier.filter((step) => step.kind === "edit").map((step) => step.text))];
  const named = `changed ${edited.slice(0, MOST_NAMED).join(", ")}${edited[MOST_NAMED] ? " and more" : ""}`;
  const summary = dotted(count(total(earlier), "earlier step"), failed && `${failed} failed`, edited.length && named);
  return [
    element("li", { class: "folded" }, fold(summary, element("ol", {}, earlier.map(callLine)))),
    calls.slice(earlier.length).map(callLine),
  ];
}

function linesOfTurn(steps) {
  const lines = [];
  let calls = [];
  steps.forEach((step, index) => {
    if (step.kind === "call" || step.kind === "edit") {
      calls.push(step);
      return;
    }
    const isEvidence = [step, steps[index + 1]].some((each) => each?.kind === "problem");
    lines.push(callLines(calls, isEvidence ? CALLS_BEFORE_A_PROBLEM : LAST_CALLS), stepLines(step));
    calls = [];
  });
  return [lines, callLines(calls, LAST_CALLS)];
}

function turnElement(story, turn, index) {
  const isNewDay = day(turn.at) !== day(story.turns[index - 1]?.at ?? story.started);
  const facts = dotted(
    `Turn ${index + 1}`,
    `${isNewDay ? day(turn.at) : ""} ${clock(turn.at)}`.trim(),
    turn.calls && count(turn.calls, "tool call"),
    turn.failures && `${turn.failures} failed`,
  );
  return element(
    "section",
    { class: "turn", id: `s${story.number}-t${index + 1}`, tabindex: -1 },
    element("p", { class: "soft" }, facts),
    element("h3", {}, turn.asked || soft("No typed request")),
    wholeFold(turn.whole, "request"),
    element("ol", {}, linesOfTurn(turn.steps)),
  );
}

function turnLink(story, index) {
  return element("a", { href: `#s${story.number}-t${index + 1}` }, `Turn ${index + 1}`);
}

function notesFold(story) {
  const notes = story.turns.flatMap((turn, index) =>
    turn.notes.map((note) => element("li", {}, turnLink(story, index), ": ", withQuotations(note))),
  );
  if (!notes.length) return null;
  const caveat = "Thresholds that were crossed. Healthy sessions cross them all the time.";
  return fold(count(notes.length, "minor note"), element("p", {}, caveat), element("ul", {}, notes));
}

function compactionList(story) {
  const items = story.turns.flatMap((turn, index) =>
    turn.steps
      .filter((step) => step.kind === "compaction")
      .map((step) => element("li", {}, `Compacted ${clock(step.at)}${fullness(step)}: `, turnLink(story, index))),
  );
  return items.length && element("ul", { class: "index compactions" }, items);
}

function scoresVerdict(problems) {
  return problems.length
    ? `The scores call for nothing by themselves: look at the ${count(problems.length, "problem")} above.`
    : "Nothing needs doing: no problem was found, and a low score alone is no cause to act.";
}

function sensesFold(story, problems) {
  const keys = Object.keys(SENSES);
  const isRead = story.turns.some((turn) => turn.opinions.length || turn.objection !== undefined);
  const rows = story.turns.flatMap((turn, index) => {
    if (!Object.keys(turn.scores).length) return [];
    const cells = keys.map((key) => element("td", {}, turn.scores[key]?.toFixed(2) ?? "–", turn.opinions.includes(key) && "*"));
    if (isRead) cells.push(element("td", {}, turn.objection === undefined ? "–" : `${turn.objection}%*`));
    return element("tr", {}, element("td", {}, turnLink(story, index)), cells);
  });
  if (!rows.length) return null;
  const meanings = keys.map((key) => {
    const [name, meaning] = SENSES[key];
    return element("li", {}, element("b", {}, name), ` (${OVERVIEW.senses[key]}): ${meaning}.`);
  });
  const headings = ["Turn", ...keys.map((key) => SENSES[key][0]), ...(isRead ? ["Objection"] : [])];
  const caveat =
    "Each runs from 0 to 1, and higher is better; a dash means too little to go on. They describe " +
    "the form of a reply. They do not say whether it is right, or predict whether you will object.";
  return fold(
    "The five senses' scores",
    element("p", { class: "verdict" }, element("b", {}, scoresVerdict(problems))),
    element("p", {}, caveat),
    isRead && element("p", {}, "* The second reader's opinion. Objection is the chance that you came back with one."),
    element("ul", {}, meanings),
    element(
      "table",
      { class: "scores" },
      element("thead", {}, element("tr", {}, headings.map((name) => element("th", {}, name)))),
      element("tbody", {}, rows),
    ),
  );
}

function numberProblems(story) {
  const problems = story.turns.flatMap((turn) => turn.steps).filter((step) => step.kind === "problem");
  problems.forEach((step, index) => {
    step.number = index + 1;
    step.anchor = `s${story.number}-f${step.number}`;
  });
  return problems;
}

// "Go on" does not say what the work was, so the request before it stands.
function numberWarnings(story) {
  let number = 0;
  let request = "";
  for (const turn of story.turns) {
    if (turn.asked.length >= SHORTEST_REQUEST || !request) request = turn.asked;
    for (const step of turn.steps.filter((each) => each.kind === "context")) {
      Object.assign(step, { request, anchor: `s${story.number}-w${++number}` });
    }
  }
}

function problemIndex(problems) {
  if (!problems.length) return element("p", {}, "No problem was found in this session.");
  const items = problems.map((step) =>
    element(
      "li",
      {},
      element("a", { href: `#${step.anchor}` }, `${step.number}. ${OVERVIEW.labels[step.check]}`),
      soft(` ${clock(step.at)}`),
    ),
  );
  return element("ul", { class: "index" }, items);
}

function sessionFacts(story, row) {
  const endsThatDay = day(story.ended) === day(story.started);
  const end = `${endsThatDay ? "" : day(story.ended)} ${clock(story.ended)}`.trim();
  return dotted(
    row.project,
    story.started && `${day(story.started)} ${clock(story.started)} to ${end} ${zone(story.ended)}`,
    count(story.turns.length, "turn"),
    count(row.calls, "tool call"),
    story.subagents && count(story.subagents, "subagent"),
    story.copied_turns && `continues ${count(story.copied_turns, "turn")} of another session`,
    story.is_shortened && "an older session, so the rest of a long reply or command is only in its transcript",
    story.unread_calls && `${count(story.unread_calls, "call")} could not be read`,
    story.damaged && `${count(story.damaged, "damaged line")} skipped`,
  );
}

function sessionElements(number) {
  const story = storyOf(number);
  const row = OVERVIEW.rows[number - 1];
  const problems = numberProblems(story);
  numberWarnings(story);
  return [
    element("h2", { id: `s${number}`, tabindex: -1 }, row.title),
    element("p", { class: "soft" }, sessionFacts(story, row)),
    problemIndex(problems),
    row.line && element("p", {}, "It has ", element("a", { href: `#${row.line}` }, "a line to write down"), "."),
    chart(story, row),
    compactionList(story),
    story.turns.map((turn, index) => turnElement(story, turn, index)),
    element("div", { class: "extras" }, notesFold(story), sensesFold(story, problems)),
    element("p", { class: "soft" }, "Transcript: ", element("code", {}, story.file)),
  ];
}
