// Loads the engine, shuts the network out, and starts each tab when it is first shown.

/** @import { Model, Radio } from "../module/rfprint.js" */
/** @import { Given } from "./files.js" */
import { Engine } from "../module/rfprint.js";
import { startBenchmarkTab } from "./benchmark.js";
import { find, make } from "./dom.js";
import { IdentifyTab } from "./identify.js";
import { startPlaygroundTab } from "./playground.js";
import { startTrainTab } from "./train.js";
import { run } from "./work.js";

/**
 * Simulated radios, the stranger last; the owners' files and their model; and a later file of each radio.
 * @typedef {{radios: Radio[], files: Given["files"], model: Model, later: Given["files"]}} Example
 */

/** A second policy can only tighten the first. The engine's worker starts after it, and inherits both. */
const NO_NETWORK = "default-src 'none'; script-src 'wasm-unsafe-eval'; worker-src blob:; img-src data:";

/** What is still to be started. @type {Map<string, () => void>} */
let starters = new Map();

function showTab() {
  const links = /** @type {HTMLAnchorElement[]} */ ([...document.querySelectorAll("nav a")]);
  const chosen = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === chosen ? "page" : null;
    find(`${link.hash}-tab`).hidden = link !== chosen;
  }
  scrollTo(0, 0);
  starters.get(chosen.hash)?.();
  starters.delete(chosen.hash);
  return chosen.hash.slice(1);
}
addEventListener("hashchange", showTab);

find("#cancel").hidden = true; // nothing works without the example
run(showTab(), "Loading", async ({ control }) => {
  const engine = await Engine.open();
  document.head.append(make("meta", { httpEquiv: "Content-Security-Policy", content: NO_NETWORK }));

  const radios = await engine.radios();
  const files = await engine.simulate({ radios: radios.slice(0, -1) });
  const later = await engine.simulate({ radios, recordings: 1, day: 1 });
  const example = { radios, files, later, model: await engine.train(files, control) };
  const identifier = new IdentifyTab(engine, example);
  starters = new Map([
    ["#train", () => startTrainTab(engine, example, identifier)],
    ["#playground", () => startPlaygroundTab(engine, example)],
    ["#benchmark", () => startBenchmarkTab(engine, example)],
  ]);
  find("#cancel").hidden = false;
  for (const control of document.querySelectorAll("[inert]")) control.removeAttribute("inert");
  showTab();
});
