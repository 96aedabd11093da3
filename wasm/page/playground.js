// The Playground tab: one simulated radio, altered by hand and judged by each method.

/** @import { Engine, Features, Identified, Model, Training } from "../module/rfprint.js" */
/** @import { Example } from "./main.js" */
/** @import { Task } from "./work.js" */
import { fieldsOf, find, make, plotsOf } from "./dom.js";
import { run } from "./work.js";

const BURSTS = 16;
const TRAINING_SNR_DB = 25;

/** @type {[title: string, about: string, options: Training & Features][]} */
const METHODS = [
  ["The default", "physical traits", {}],
  ["GRLVQI", "RF-DNA", { method: "grlvqi", features: "rfdna" }],
  ["GRLVQI-D", "RF-DNA, cosine distance", { method: "grlvqi", features: "rfdna", distance: "cosine" }],
  ["MDA", "RF-DNA", { method: "mda", features: "rfdna" }],
  ["Natural measure", "KL divergence of the turn-on", { method: "kld" }],
  ["Permutation entropy", "nearest neighbours", { method: "knn", features: "entropy" }],
];

/** @type {[name: string, title: string, unit: string, min: number, max: number, step: number][]} */
const SLIDERS = [
  ["snr", "Signal to noise", " dB", 0, 40, 1],
  ["CarrierPPM", "Carrier error", " ppm", -30, 30, 0.5],
  ["ClockPPM", "Clock error", " ppm", -2000, 2000, 10],
  ["DeviationPercent", "Deviation error", "%", -10, 10, 0.1],
  ["RampPercent", "Turn-on time", "%", -80, 400, 1],
  ["OvershootPercent", "Overshoot", "%", 0, 60, 0.5],
  ["Compression", "Compression", "", 0, 2, 0.01],
  ["IQGainDB", "I/Q imbalance", " dB", -3, 3, 0.05],
  ["PhaseNoiseDegrees", "Phase noise", "°", 0, 20, 0.1],
];

/** @param {Identified[]} verdicts @param {string} sender */
function scoreboard(verdicts, sender) {
  const cells = verdicts.map(({ device }) =>
    make("i", { className: device ? (device === sender ? "own" : "other") : "" }),
  );
  const count = (/** @type {string} */ kind) => cells.filter((cell) => cell.className === kind).length;
  const text = cells.length
    ? `${count("own")} as itself, ${count("other")} as another, ${count("")} unknown`
    : "No burst was found";
  return [make("span", { className: "cells" }, ...cells), text];
}

/** @param {Engine} engine @param {Example} example */
export function startPlaygroundTab(engine, example) {
  const owners = example.radios.slice(0, -1);
  const base = find("#base");
  base.append(...owners.map(({ name }) => new Option(name)));

  const sliders = SLIDERS.map(([name, title, unit, min, max, step]) => {
    const input = make("input", {
      type: "range",
      name,
      min: `${min}`,
      max: `${max}`,
      step: `${step}`,
      id: `slider-${name}`,
    });
    const output = make("output");
    find("#sliders").append(make("label", { htmlFor: input.id }, title, output, input));
    return { input, show: () => output.replaceChildren(input.value.replace("-", "−") + unit) };
  });
  const rows = METHODS.map(([title, about, options], i) => {
    const choice = make("input", { type: "radio", name: "method", checked: i === 0 });
    const [note, board] = [make("span", {}, about), make("span")];
    find("#method-rows").append(
      make("label", { className: "method" }, choice, make("span", {}, make("b", {}, title), note), board),
    );
    return { options, choice, note, board, model: /** @type {Model | undefined} */ (undefined) };
  });

  /** @param {Task} task */
  async function judge({ control }) {
    const { snr, ...set } = fieldsOf(find("#radio"));
    const radio = {
      name: base.value,
      impairments: Object.fromEntries(Object.entries(set).map(([k, v]) => [k, Number(v)])),
    };
    const files = await engine.simulate(
      { radios: [radio], recordings: 1, bursts: BURSTS, snr: Number(snr), day: 1 },
      control,
    );
    for (const row of rows) {
      if (!row.model) {
        row.model = await engine.train(example.files, { ...row.options, ...control });
        row.note.append(`; ${Math.floor(100 * row.model.summary.named.value)}% named when held out`);
      }
      row.board.replaceChildren(...scoreboard((await engine.identify(row.model, files, control)).verdicts, radio.name));
      if (row.choice.checked) {
        const { reasons = "", signal } = await engine.explain(row.model, files, control);
        find("#responses").replaceChildren(...plotsOf(reasons + signal));
      }
    }
  }

  // While a slider moves, one more run waits, and takes its latest value.
  let waiting = false;
  function update() {
    for (const slider of sliders) slider.show();
    if (waiting) return;
    waiting = true;
    run("playground", "Judging", (task) => {
      waiting = false;
      return judge(task);
    });
  }
  function restore() {
    const { impairments } = owners.find(({ name }) => name === base.value) ?? owners[0];
    for (const { input } of sliders) input.valueAsNumber = impairments[input.name] ?? TRAINING_SNR_DB;
    update();
  }
  find("#sliders").oninput = find("#methods").onchange = update;
  base.onchange = find("#restore").onclick = restore;
  restore();
}
