// A session over time: how full its context was, its compactions, and where its problems lie.

const LONGEST_PAUSE = 300; // seconds; a longer one is drawn this long
const TICKS = [0, 1 / 3, 2 / 3, 1];
// Percentages of the width, at that of a phone.
const MARK_WIDTH = 8;
const LABEL_WIDTH = 24;
const LABEL_GAP = 6; // pixels
const MARK_ROWS = 3;
const MARK_HEIGHT = 1.7; // rem
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

// Each time's place, from 0 to 100.
function timeScale(times) {
  const sorted = [...new Set(times)].sort((one, other) => one - other);
  let elapsed = 0;
  const offsets = sorted.map((at, index) => {
    elapsed += index && Math.min(at - sorted[index - 1], LONGEST_PAUSE);
    return elapsed;
  });
  return new Map(sorted.map((at, index) => [at, (100 * offsets[index]) / elapsed]));
}

function timeAxis(places) {
  const times = [...places.keys()];
  const spansDays = day(times[0]) !== day(times.at(-1));
  const axis = element("div", { class: "times" });
  let last = { place: -Infinity, text: "" };
  for (const share of TICKS) {
    const at = times.find((each) => places.get(each) >= 100 * share) ?? times.at(-1);
    const tick = { place: places.get(at), text: `${spansDays ? shortDay(at) : ""} ${clock(at)}` };
    if (tick.text === last.text || tick.place - last.place < LABEL_WIDTH) continue;
    const style = `left: ${tick.place}%; transform: translateX(-${tick.place}%)`;
    axis.append(element("span", { style }, tick.text));
    last = tick;
  }
  return axis;
}

// Problems by their numbers, and warnings about the context by a sign.
function problemMarks(problems, placeOf) {
  const rowEnds = [];
  const marks = problems.map((step) => {
    const place = placeOf(step.at);
    const free = rowEnds.findIndex((end) => place - end >= MARK_WIDTH);
    const row = free >= 0 ? free : rowEnds.length % MARK_ROWS;
    rowEnds[row] = place;
    const name = step.number ? `Problem ${step.number}: ${OVERVIEW.labels[step.check]}` : "Context warning";
    const attributes = {
      class: step.number ? "mark" : "mark warning",
      href: `#${step.anchor}`,
      title: name,
      "aria-label": name,
      style: `left: ${place}%; bottom: ${row * MARK_HEIGHT}rem`,
    };
    return element("a", attributes, String(step.number ?? "!"));
  });
  const style = `height: ${rowEnds.length * MARK_HEIGHT}rem`;
  return element("div", { class: "marks", style }, marks);
}

// Of several that lie close together, the first has the label.
function compactionLines(places) {
  let labelled = -Infinity;
  return places.map((place) => {
    const hasRoom = place - labelled >= LABEL_WIDTH;
    if (hasRoom) labelled = place;
    const side = place > 100 - LABEL_WIDTH ? "before" : "after";
    const label = hasRoom && element("span", { class: side }, "compacted");
    return element("div", { class: "compaction", style: `left: ${place}%` }, label);
  });
}

function contextCurve(points, placeOf, peak) {
  const curve = points.map(([at, percent]) => `${placeOf(at)},${100 - percent}`).join(" ");
  const area = `${placeOf(points[0][0])},100 ${curve} ${placeOf(points.at(-1)[0])},100`;
  const attributes = {
    viewBox: "0 0 100 100",
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": `Context use over time, with a peak of ${peak}%`,
  };
  return shape(
    "svg",
    attributes,
    shape("polygon", { class: "area", points: area }),
    shape("polyline", { class: "curve", points: curve }),
  );
}

// Only the browser knows how wide a label is. One that would run into the last gives way.
function hideCollidingLabels() {
  for (const selector of [".times span", ".compaction .after"]) {
    let end = -Infinity;
    for (const label of document.querySelectorAll(selector)) {
      label.hidden = false;
      const { left, right } = label.getBoundingClientRect();
      label.hidden = left < end + LABEL_GAP;
      if (!label.hidden) end = right;
    }
  }
}

addEventListener("resize", hideCollidingLabels);

function chartCaption(story, row) {
  const size = `window of ${COMPACT.format(story.window)} tokens`;
  const kind = story.window_is_assumed ? "an assumed" : "a";
  const estimate = story.tokens_are_estimated ? "an estimated " : "";
  return `Context use peaked at ${estimate}${row.peak}% of ${kind} ${size}. Long pauses are shortened.`;
}

function legend(steps) {
  const sign = (text, kind) => element("span", { class: `mark ${kind}` }, text);
  return element(
    "p",
    { class: "legend" },
    steps.some((step) => step.kind === "problem") && [sign("1", ""), " A problem. "],
    steps.some((step) => step.kind === "context") && [sign("!", "warning"), " A warning that the context was filling up."],
  );
}

function chart(story, row) {
  const points = story.context.filter(([at]) => at).sort((one, other) => one[0] - other[0]);
  if (new Set(points.map(([at]) => at)).size < 2) return null;
  const steps = story.turns.flatMap((turn) => turn.steps).filter((step) => step.at);
  const problems = steps.filter((step) => ["problem", "context"].includes(step.kind));
  const compactions = steps.filter((step) => step.kind === "compaction");
  const marked = [...problems, ...compactions].map((step) => Math.floor(step.at));
  const places = timeScale([...points.map(([at]) => at), ...marked]);
  const placeOf = (at) => places.get(Math.floor(at));
  return element(
    "figure",
    { class: "chart" },
    problemMarks(problems, placeOf),
    element("div", { class: "percents" }, soft("100%"), soft("0")),
    element(
      "div",
      { class: "plot" },
      contextCurve(points, placeOf, row.peak),
      compactionLines(compactions.map((step) => placeOf(step.at))),
    ),
    timeAxis(places),
    element("figcaption", { class: "soft" }, chartCaption(story, row), legend(problems)),
  );
}
