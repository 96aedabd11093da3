// The Identify tab, which holds the page's model.

/** @import { Engine, Model } from "../module/rfprint.js" */
/** @import { Given } from "./files.js" */
/** @import { Example } from "./main.js" */
/** @import { Verdict } from "./verdicts.js" */
/** @import { Task } from "./work.js" */
import { button, download, find, plotsOf } from "./dom.js";
import { onFiles } from "./files.js";
import { banner, findingsOf, saveButton, verdictBanner, verdictTable } from "./verdicts.js";
import { run } from "./work.js";

/** @param {HTMLElement} [pressed] The example whose verdict is shown. */
function markPressed(pressed) {
  for (const choice of find("#examples").children) choice.ariaPressed = String(choice === pressed);
}

export class IdentifyTab {
  #engine;
  /** @type {Given | undefined} */
  #given;

  /** @param {Engine} engine @param {Example} example */
  constructor(engine, example) {
    this.#engine = engine;
    this.model = example.model;
    for (const [i, file] of example.later.entries()) {
      const choice = button(example.radios[i].name, () =>
        this.#judge(Promise.resolve({ files: [file], reading: {} }), choice),
      );
      find("#examples").append(choice);
    }
    this.use(example.model, "The simulated example", true);
    onFiles("#recordings-drop", (given) => this.#judge(given));
    onFiles("#model-card", (given) =>
      run("identify", "Opening the model", async ({ control }) => {
        const [file] = (await given).files;
        this.use(await engine.load(file, control), file.path, false);
      }),
    );
    find("#per").onchange = find("#claim").onchange = () => this.#given && this.#judge(Promise.resolve(this.#given));
    find("#save-model").onclick = () => download("devices.rfp", this.model.bytes);
  }

  /** @param {Model} model @param {string} name @param {boolean} isExample Whether it knows the simulated radios. */
  use(model, name, isExample) {
    this.model = model;
    this.#given = undefined;
    find("#model-name").textContent = name;
    find("#model-size").textContent = model.size;
    find("#examples-card").hidden = !isExample;
    markPressed();
    find("#claim").replaceChildren(
      new Option("none", ""),
      ...model.summary.devices.map(({ name }) => new Option(name, name)),
    );
    const invitation = isExample
      ? "Your browser has just learned four simulated Z-Wave radios. Pick one, or the stranger, for a verdict."
      : "Drop in a new recording for a verdict.";
    find("#verdict").replaceChildren(banner("", "✦", "Ready", invitation));
    find("#reasons").replaceChildren(findingsOf(model), ...plotsOf(model.plots));
    find("#verdicts").replaceChildren();
  }

  /** @param {Promise<Given>} coming @param {HTMLElement} [pressed] */
  #judge(coming, pressed) {
    run("identify", "Identifying", async (task) => {
      const given = await coming;
      if (given !== this.#given) markPressed(pressed);
      this.#given = given;
      task.reads(given, () => this.#judge(coming));
      const claim = find("#claim").value;
      const options = { ...given.reading, ...task.control, per: /** @type {"file" | "burst"} */ (find("#per").value) };
      // An earlier verdict must not pass for that of these files.
      for (const id of ["#verdict", "#reasons", "#verdicts"]) find(id).replaceChildren();
      const { verdicts, failures } = claim
        ? await this.#engine.verify(this.model, given.files, { ...options, claim })
        : await this.#engine.identify(this.model, given.files, options);
      failures.forEach(task.fail);
      if (verdicts.length === 0) {
        if (failures.length === 0)
          find("#verdict").append(banner("refused", "?", "No burst was found", "So there is no verdict."));
        return;
      }
      const choose = (/** @type {Verdict} */ v) => run("identify", "Drawing", (task) => this.#explain(given, v, task));
      if (verdicts.length > 1) find("#verdicts").append(verdictTable(verdicts, choose));
      await this.#explain(given, verdicts[0], task, verdicts.length === 1);
    });
  }

  /** @param {Given} given @param {Verdict} verdict @param {Task} task */
  async #explain(given, verdict, { control }, alone = false) {
    find("#verdict").replaceChildren(verdictBanner(verdict));
    if (alone) find("#verdict > *").append(saveButton([verdict]));
    find("#verdict").scrollIntoView({ block: "nearest" });
    find("#reasons").replaceChildren();
    if (!this.model.front) return;
    const options = { ...given.reading, ...control, recording: verdict.file };
    const { reasons = "", signal } = await this.#engine.explain(this.model, given.files, options);
    find("#reasons").append(...plotsOf(reasons + signal));
  }
}
