// The Benchmark tab.

/** @import { Engine } from "../module/rfprint.js" */
/** @import { Example } from "./main.js" */
/** @import { Task } from "./work.js" */
import { find, make } from "./dom.js";
import { run } from "./work.js";

const WORKLOADS = [
  ["hist-1280", "Histograms", "100 bins of 1,280 samples"],
  ["rfdna-1024", "RF-DNA", "189 features of 1,024 samples"],
  ["kld-top1", "KL search", "the least divergent of 1,024 histograms"],
  ["nearest-2560", "Prototype search", "the nearest of 2,560 prototypes"],
];
const PIPELINE = ["pipeline", "The default pipeline", "a cu8 file to verdicts, about a tenth of it bursts"];
/** The least silence between bursts that makes them about a tenth of a recording. */
const GAP_SECONDS = 0.042;
const PIPELINE_BYTES = 64e6;
const PIPELINE_RUNS = 3;

/** @param {number} perSecond @param {string} unit */
function speedOf(perSecond, unit) {
  const number = perSecond.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
  return [
    number.replace("K", "k").replace("B", "G").replace(/[kMG]/, " $&"),
    make("span", { className: "hint" }, `${unit}/s`),
  ];
}

/** @param {Engine} engine @param {Example} example */
export function startBenchmarkTab(engine, example) {
  const rows = [...WORKLOADS, PIPELINE].map(([workload, title, about]) => {
    const [plain, simd, gain] = [0, 1, 2].map(() => make("td", { className: "number" }, "–"));
    find("#timings").append(
      make("tr", {}, make("th", {}, title, make("span", { className: "hint" }, about)), plain, simd, gain),
    );
    return { workload, plain, simd, gain };
  });

  /** @param {"auto" | "go"} backend @param {Task} task */
  async function timePipeline(backend, { control: { signal } }) {
    const scenario = { radios: example.radios, recordings: 1, gap: GAP_SECONDS, day: 1 };
    const files = await engine.simulate(scenario, { signal });
    const once = new Blob(files.map((file) => file.data));
    const long = { path: files[0].path, data: new Blob(Array(Math.ceil(PIPELINE_BYTES / once.size)).fill(once)) };
    let best = Infinity;
    for (let i = 0; i < PIPELINE_RUNS; i++) {
      const start = performance.now();
      await engine.identify(example.model, long, { signal, backend });
      best = Math.min(best, (performance.now() - start) / 1000);
    }
    return { items_per_s: long.data.size / 2 / best, unit: "samples" };
  }

  /** @param {Task} task */
  async function measure(task) {
    if (!engine.simd) task.control.onWarning?.("This browser has no WebAssembly SIMD, so only plain Go is timed.");
    for (const [done, row] of rows.entries()) {
      task.control.onProgress?.({ stage: row.workload, done, total: rows.length });
      /** @param {"auto" | "go"} backend @param {HTMLElement} cell */
      const time = async (backend, cell) => {
        const { workload } = row;
        const { items_per_s, unit } = await (workload === PIPELINE[0]
          ? timePipeline(backend, task)
          : engine.bench({ workload, backend, ...task.control }));
        cell.replaceChildren(...speedOf(items_per_s, unit));
        return items_per_s;
      };
      const slow = await time("go", row.plain);
      if (engine.simd) row.gain.textContent = `${((await time("auto", row.simd)) / slow).toFixed(1)}×`;
    }
  }
  find("#measure").onclick = () => run("benchmark", "Timing", measure);
}
