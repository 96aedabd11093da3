// Runs the page's tasks in turn, with their progress, their messages and a way to cancel them.

/** @import { Control } from "../module/rfprint.js" */
/** @import { Given } from "./files.js" */
import { fieldsOf, find, make } from "./dom.js";

const MOST_MESSAGES = 5;
/** A task that ends sooner shows no progress. */
const PATIENCE_MS = 250;

const bar = find("#work");
let queue = Promise.resolve();
let cancellation = new AbortController();

find("#cancel").onclick = () => {
  cancellation.abort();
  cancellation = new AbortController();
};

/** The engine's messages name the command line's flags. @param {string} text */
const inWords = (text) =>
  text
    .replace(/ pass (the right )?--type( \(.*?\))?/, " choose the sample type below")
    .replace(/ --(type|rate|center|channel|cut|region|features|method)\b/g, " the setting “$1”");

/**
 * @typedef {object} Task
 * @property {Control} control For each call of the engine.
 * @property {(text: string) => void} fail Shows an error, and goes on.
 * @property {(given: Given, again: () => void) => void} reads Names the files that a message may be about.
 */

/**
 * @param {string} tab Shows the messages.
 * @param {string} name
 * @param {(task: Task) => Promise<void>} work
 */
export function run(tab, name, work) {
  const { signal } = cancellation;
  queue = queue.then(async () => {
    const messages = find(`#${tab}-tab .messages`);
    const progress = /** @type {HTMLProgressElement} */ (document.querySelector("#work-progress"));
    /** @type {[Given, () => void] | undefined} */
    let reading;
    /** @type {Map<string, string>} */
    const said = new Map();
    /** @type {Control} */
    const control = {
      signal,
      onWarning: (text) => said.set(text, "message"),
      onProgress({ stage, done, total }) {
        find("#work-name").textContent = `${name}: ${stage}`;
        progress.value = done / total || 0;
      },
    };
    const fail = (/** @type {string} */ text) => said.set(text, "message failure");
    find("#work-name").textContent = name;
    progress.removeAttribute("value");
    const timer = setTimeout(() => bar.removeAttribute("hidden"), PATIENCE_MS);
    document.body.ariaBusy = "true";
    try {
      await work({ control, fail, reads: (...what) => (reading = what) });
    } catch (error) {
      if (signal.aborted) said.set("Cancelled.", "message");
      else fail(error instanceof Error ? error.message : String(error));
    }
    clearTimeout(timer);
    bar.hidden = true;
    document.body.ariaBusy = null;
    show(messages, said);
    if (reading && [...said.keys()].some((text) => / --(type|rate|center|channel)\b/.test(text)))
      ask(messages, ...reading);
    if (said.size > 0) messages.scrollIntoView({ block: "nearest" });
  });
  return queue;
}

/** @param {HTMLElement} messages @param {Map<string, string>} said Each text's class. */
function show(messages, said) {
  const failuresFirst = [...said].sort(([, a], [, b]) => b.length - a.length);
  const lines = failuresFirst.map(([text, className]) => make("p", { className }, inWords(text)));
  const rest = lines.splice(MOST_MESSAGES);
  messages.replaceChildren(...lines);
  if (rest.length > 0)
    messages.append(make("details", {}, make("summary", {}, `${rest.length} more`), ...rest.slice(0, 1000)));
}

/** Asks what the files do not say. @param {HTMLElement} messages @param {Given} given @param {() => void} again */
function ask(messages, given, again) {
  messages.append(/** @type {HTMLTemplateElement} */ (document.querySelector("#format-form")).content.cloneNode(true));
  const form = /** @type {HTMLFormElement} */ (messages.lastElementChild);
  for (const [name, value] of Object.entries(given.reading)) form[name].value = value;
  form.onsubmit = (event) => {
    event.preventDefault();
    given.reading = fieldsOf(form);
    again();
  };
  form.querySelector("select")?.focus();
}
