// The Train tab: a look at labelled recordings, and what is learned from them.

/** @import { Engine, Front, Model } from "../module/rfprint.js" */
/** @import { Given } from "./files.js" */
/** @import { IdentifyTab } from "./identify.js" */
/** @import { Example } from "./main.js" */
/** @import { Task } from "./work.js" */
import { button, counted, download, fieldsOf, find, jsonLines, make, plotsOf } from "./dom.js";
import { onFiles } from "./files.js";
import { findingsOf } from "./verdicts.js";
import { run } from "./work.js";

/** @param {Engine} engine @param {Example} example @param {IdentifyTab} identifier */
export function startTrainTab(engine, example, identifier) {
  /** @type {Given} */
  let data = { files: example.files, reading: {} };
  /** @type {Front | null} */
  let front = null;
  const [shown, learned] = [find("#shown"), find("#learned")];

  /** @param {string} name @param {(task: Task) => Promise<void>} work */
  const start = (name, work) => {
    run("train", name, (task) => {
      task.reads(data, () => start("Reading", survey));
      return work(task);
    });
  };
  /** @param {Task} task */
  const optionsOf = ({ control }) => ({ ...data.reading, ...fieldsOf(find("#training")), ...control });

  /** @param {Task} task */
  async function survey(task) {
    for (const part of [shown, learned, find("#signal"), find("#data-size")]) part.replaceChildren();
    const found = await engine.survey(data.files, optionsOf(task));
    front = found.front;
    /** @type {Map<string | null, HTMLOptGroupElement>} */
    const groups = new Map();
    for (const { file, device } of found.recordings) {
      const group = groups.get(device) ?? make("optgroup", { label: device ?? "several devices" });
      groups.set(device, group);
      group.append(new Option(file.split("/").at(-1), file));
    }
    shown.append(...groups.values());
    shown.value = found.recordings[0]?.file;
    const source = data.files === example.files ? "The simulated example: " : "";
    const where = front ? counted(found.recordings.length, "recording") : "a table";
    find("#data-size").textContent = `${source}${counted(found.devices.length, "device")}, in ${where}.`;
    await draw(task);
  }

  /** @param {Task} task */
  async function draw({ control }) {
    if (!front || !shown.value) return;
    const { signal } = await engine.draw(data.files, { ...data.reading, ...control, recording: shown.value, front });
    find("#signal").replaceChildren(...plotsOf(signal));
  }

  /** @param {Node[]} parts */
  function present(...parts) {
    learned.replaceChildren(...parts);
    learned.focus({ preventScroll: true });
    learned.scrollIntoView({ block: "start" });
  }
  const plots = (/** @type {string} */ html) => make("div", { className: "rf-blocks" }, ...plotsOf(html));

  /** @param {Model} model @param {Task} task */
  async function adopt(model, task) {
    identifier.use(model, "Trained in this tab", data.files === example.files);
    front = model.front;
    await draw(task);
    const next = button("Identify a recording", () => location.assign("#identify"), "primary");
    const save = button("Download the model", () => download("devices.rfp", model.bytes));
    present(findingsOf(model, next, save), plots(model.plots));
  }

  /** @param {Task} task */
  async function evaluate(task) {
    const { summary, sections, report, figures } = await engine.evaluate(data.files, optionsOf(task));
    const saveReport = button("Download the report", () => download("report.html", report));
    const saveFigures = button("Download the figures", () => download("figures.jsonl", jsonLines(figures)));
    const actions = make("div", { className: "buttons" }, saveReport, saveFigures);
    present(
      make("div", { className: "card" }, make("h2", {}, "Evaluation"), make("p", {}, summary), actions),
      ...sections.flatMap((section) => [make("h2", {}, section.title), plots(section.plots)]),
    );
  }

  onFiles("#data-drop", (given) =>
    start("Reading", async (task) => {
      data = await given;
      task.reads(data, () => start("Reading", survey));
      await survey(task);
    }),
  );
  shown.onchange = () => start("Drawing", draw);
  find("#training").onchange = ({ target }) => {
    if (/** @type {HTMLSelectElement} */ (target).name !== "method") start("Reading", survey);
  };
  find("#learn").onclick = () =>
    start("Training", async (task) => adopt(await engine.train(data.files, optionsOf(task)), task));
  find("#evaluate").onclick = () => start("Evaluating", evaluate);
  find("#enroll").onclick = () =>
    start("Enrolling", async (task) => {
      await adopt(await engine.enroll(identifier.model, data.files, { ...data.reading, ...task.control }), task);
    });
  start("Reading", survey);
}
