/** @import * as T from "./types.js" */
import { readAsset } from "./host.js";
import { FileTree } from "./inputs.js";
import { Runner } from "./runner.js";

export * from "./types.js";

// The least module that names a vector: one function type, which takes a v128.
const USES_SIMD = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 1, 0x7b, 0);

/** rfprint's Go engine, in a worker. Calls run one after another. */
export class Engine {
  #runner;

  /**
   * Loads all that the engine needs. It makes no request after this.
   * @param {{simd?: boolean}} [options] By default it uses SIMD wherever that is supported.
   */
  static async open({ simd = WebAssembly.validate(USES_SIMD) } = {}) {
    const url = simd ? new URL("simd.wasm", import.meta.url) : new URL("plain.wasm", import.meta.url);
    const [binary, script] = await Promise.all([readAsset(url), readAsset(new URL("worker.js", import.meta.url))]);
    return new Engine(await WebAssembly.compile(await binary.arrayBuffer()), await script.text(), simd);
  }

  /** @private @param {WebAssembly.Module} module @param {string} script @param {boolean} simd */
  constructor(module, script, simd) {
    this.#runner = new Runner(module, script);
    /** @readonly */
    this.simd = simd;
  }

  /** Frees the worker's memory when the calls so far have ended. A later call starts another worker. */
  close() {
    return this.#runner.close();
  }

  /**
   * Reads and checks a model's file.
   * @param {File | T.NamedData | string} file
   * @param {T.Control} [options]
   */
  async load(file, options) {
    return modelOf(await this.#call("load", file, options));
  }

  /**
   * Learns devices from labelled recordings, or from a table.
   * @param {T.Inputs} data
   * @param {T.Reading & T.Features & T.Training & T.Control} [options]
   */
  async train(data, options) {
    return modelOf(await this.#call("train", data, options));
  }

  /**
   * Returns a model with devices added, renewed or removed. With replace, a renewed device's old bursts are forgotten.
   * @param {T.Model} model
   * @param {T.Inputs} data
   * @param {{remove?: string[], replace?: boolean} & T.Reading & T.Control} [options]
   */
  async enroll(model, data, options) {
    return modelOf(await this.#call("enroll", data, options, model));
  }

  /**
   * Names the sender of each burst or recording.
   * @param {T.Model} model
   * @param {T.Inputs} inputs
   * @param {T.Scoring & T.Reading & T.Control} [options]
   * @returns {Promise<T.Scored<T.Identified>>}
   */
  async identify(model, inputs, options) {
    return (await this.#call("identify", inputs, options, model)).result;
  }

  /**
   * Accepts or rejects the claim that an enrolled device is the sender.
   * @param {T.Model} model
   * @param {T.Inputs} inputs
   * @param {{claim: string} & T.Scoring & T.Reading & T.Control} options
   * @returns {Promise<T.Scored<T.Verified>>}
   */
  async verify(model, inputs, options) {
    return (await this.#call("verify", inputs, options, model)).result;
  }

  /**
   * Measures accuracy on held-out recordings.
   * @param {T.Inputs} data
   * @param {T.Experiment & T.Reading & T.Features & T.Training & T.Control} [options]
   * @returns {Promise<T.Evaluation>}
   */
  async evaluate(data, options) {
    return (await this.#call("evaluate", data, options)).result;
  }

  /**
   * Returns each burst's fingerprint. A model brings its own cut, region and features.
   * @param {T.Inputs} inputs
   * @param {({model: T.Model} | T.Features & {model?: undefined}) & T.Reading & T.Control} [options]
   * @returns {Promise<T.Fingerprints>}
   */
  async extract(inputs, { model, ...options } = {}) {
    const { result, attached } = await this.#call("extract", inputs, options, model);
    return { ...result, values: new Float64Array(attached[0].buffer) };
  }

  /**
   * Lists labelled data, and finds how to fingerprint it, without training.
   * @param {T.Inputs} data
   * @param {T.Reading & T.Features & T.Control} [options]
   * @returns {Promise<T.Survey>}
   */
  async survey(data, options) {
    return (await this.#call("survey", data, options)).result;
  }

  /**
   * Plots one recording of labelled data, with the bursts and regions that a front finds.
   * @param {T.Inputs} data
   * @param {{recording: string, front: T.Front} & T.Reading & T.Control} options
   * @returns {Promise<{signal: T.Plots}>}
   */
  async draw(data, options) {
    return (await this.#call("draw", data, options)).result;
  }

  /**
   * Plots a recording, by default the first, and the reasons for its verdict.
   * @param {T.Model} model
   * @param {T.Inputs} inputs
   * @param {{recording?: string} & T.Reading & T.Control} [options]
   * @returns {Promise<{signal: T.Plots, reasons?: T.Plots}>}
   */
  async explain(model, inputs, options) {
    return (await this.#call("explain", inputs, options, model)).result;
  }

  /**
   * Lists the simulated Z-Wave radios of `rfprint demo`: four owners, then a stranger.
   * @param {T.Control} [options]
   * @returns {Promise<T.Radio[]>}
   */
  async radios(options) {
    return (await this.#call("radios", [], options)).result;
  }

  /**
   * Records simulated Z-Wave radios, into a folder for each.
   * @param {T.Scenario} scenario
   * @param {T.Control} [control]
   * @returns {Promise<{path: string, data: Blob}[]>}
   */
  async simulate(scenario, control) {
    const options = { ...control, scenario };
    const { result, attached } = await this.#call("simulate", [], options);
    return attached.map((bytes, i) => ({ path: result[i], data: new Blob([bytes]) }));
  }

  /**
   * Times a part of one of the workloads of `rfprint bench`.
   * @param {{workload: string} & T.Control} options
   * @returns {Promise<{workload: string, backend: string, items_per_s: number, unit: string}>}
   */
  async bench(options) {
    return (await this.#call("bench", [], options)).result;
  }

  /**
   * @param {string} operation
   * @param {T.Inputs} inputs
   * @param {T.Control & {labels?: T.Inputs, test?: T.Inputs}} [options]
   * @param {T.Model} [model]
   */
  async #call(operation, inputs, { signal, onProgress, onWarning, labels, test, ...rest } = {}, model) {
    if (model && !(model.bytes instanceof Uint8Array)) {
      throw new TypeError("a model is what load, train or enroll gave, with its bytes as a Uint8Array");
    }
    const tree = new FileTree();
    const paths = { paths: tree.add(inputs), labels: labels && tree.add(labels), test: test && tree.add(test) };
    const options = JSON.stringify({ ...rest, ...paths });
    const request = { operation, options, model: model?.bytes, files: tree.files };
    const { json, attached } = await this.#runner.run(request, { signal, onProgress, onWarning });
    return { result: JSON.parse(json), attached };
  }
}

/** @param {{result: Omit<T.Model, "bytes">, attached: Uint8Array<ArrayBuffer>[]}} answer @returns {T.Model} */
const modelOf = ({ result, attached }) => ({ ...result, bytes: attached[0] });
