// Verdicts and models, as the page words them.

/** @import { Identified, Model, Verified } from "../module/rfprint.js" */
import { button, counted, download, jsonLines, make } from "./dom.js";

/** @typedef {Identified | Verified} Verdict */

const MOST_ROWS = 500;
const MANY_BURSTS = 20;

/** @param {Verdict} v */
function outcomeOf(v) {
  if ("claim" in v) return v.accepted ? "Accepted" : "Rejected";
  return v.device ?? "Unknown";
}

/** @param {Verdict} v */
function reasonFor(v) {
  if (v.score === null) return v.bursts ? "No burst could be measured." : "No burst was found.";
  const score = `Its score is ${v.score.toFixed(2)}, ${v.score <= 1 ? "within" : "beyond"} the limit of 1.`;
  if ("claim" in v)
    return `${v.bursts - v.rejected_bursts} of ${counted(v.bursts, "burst")} passed as ${v.claim}. ${score}`;
  const advice = v.bursts >= MANY_BURSTS ? " If it holds several devices, ask for a verdict for each burst." : "";
  return (v.device === null ? `The nearest device is ${v.nearest}. ${score}` : score) + advice;
}

/** @param {string} kind @param {string} mark @param {string} title @param {string} text @param {string} [source] */
export function banner(kind, mark, title, text, source = "") {
  const words = make("div", {}, make("p", { className: "hint" }, source), make("h2", {}, title), make("p", {}, text));
  return make("div", { className: `card verdict ${kind}` }, make("i", { ariaHidden: "true" }, mark), words);
}

/** @param {Verdict} v */
export function verdictBanner(v) {
  const known = "claim" in v ? v.accepted : v.device !== null;
  const part =
    v.row !== undefined
      ? `row ${v.row}`
      : v.bursts === 1
        ? `the burst at sample ${v.start}`
        : counted(v.bursts, "burst");
  return banner(known ? "known" : "refused", known ? "✓" : "?", outcomeOf(v), reasonFor(v), `${v.file}, ${part}`);
}

/** @param {Verdict[]} verdicts */
export const saveButton = (verdicts) => button("Download JSON", () => download("verdicts.jsonl", jsonLines(verdicts)));

/** @param {Verdict[]} verdicts @param {(v: Verdict) => void} choose */
export function verdictTable(verdicts, choose) {
  /** @type {Map<string, number>} */
  const tally = new Map();
  for (const v of verdicts) tally.set(outcomeOf(v), (tally.get(outcomeOf(v)) ?? 0) + 1);
  const number = { className: "number" };
  const head = [
    make("th", {}, "Recording"),
    make("th", {}, "Verdict"),
    make("th", number, "Start"),
    make("th", number, "Score"),
  ];
  const rows = verdicts.slice(0, MOST_ROWS).map((v) => {
    const cells = [
      make(
        "td",
        {},
        button(v.file, () => choose(v), "link"),
      ),
      make("td", {}, outcomeOf(v)),
      make("td", number, String(v.row ?? v.start ?? "–")),
      make("td", number, v.score?.toFixed(2) ?? "–"),
    ];
    return make("tr", {}, ...cells);
  });
  const table = make(
    "table",
    { className: "rows" },
    make("thead", {}, make("tr", {}, ...head)),
    make("tbody", {}, ...rows),
  );
  const note = verdicts.length > MOST_ROWS ? `The table shows the first ${MOST_ROWS}; the download has all.` : "";
  return make(
    "div",
    { className: "card" },
    make("h2", {}, counted(verdicts.length, "verdict")),
    make("p", { className: "hint" }, Array.from(tally, ([outcome, n]) => `${outcome}: ${n}`).join(" · ")),
    make("div", { className: "scroll" }, table),
    make("div", { className: "buttons" }, saveButton(verdicts), make("span", { className: "hint" }, note)),
  );
}

/** @param {Model} model @param {HTMLElement[]} actions */
export function findingsOf(model, ...actions) {
  const findings = model.findings.flatMap(({ heading, text }) => [make("dt", {}, heading), make("dd", {}, text)]);
  const cautions = (model.summary.cautions ?? []).map((text) => make("p", { className: "rf-note rf-warning" }, text));
  const card = make("div", { className: "card" }, make("h2", {}, `A model of ${model.size}`));
  card.append(make("dl", { className: "findings" }, ...findings), ...cautions);
  if (actions.length > 0) card.append(make("div", { className: "buttons" }, ...actions));
  return card;
}
