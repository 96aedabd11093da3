/** @import { Thread } from "./host.js" */
/** @import { Control } from "./types.js" */
import { startThread } from "./host.js";

/**
 * Runs requests in turn on a worker. The worker keeps no state, so cancelling, or getting over a
 * crash, is stopping it and starting another.
 */
export class Runner {
  #module;
  #script;
  /** @type {Thread | undefined} */
  #thread;
  /** @type {(reply: EngineReply) => void} */
  #hear = () => {};
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {WebAssembly.Module} module @param {string} script */
  constructor(module, script) {
    this.#module = module;
    this.#script = script;
  }

  /**
   * @param {EngineRequest} request
   * @param {Control} control
   * @returns {Promise<{json: string, attached: Uint8Array<ArrayBuffer>[]}>}
   */
  run(request, { signal, onProgress, onWarning }) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      /** Ends this request's turn, once it has one. @type {(() => void) | undefined} */
      let release;
      const cancel = () => {
        reject(signal?.reason);
        if (release) this.#stop();
        release?.();
      };
      signal?.addEventListener("abort", cancel);
      const turn = (/** @type {(value?: undefined) => void} */ end) => {
        if (signal?.aborted) return end();
        release = () => {
          release = undefined;
          this.#thread?.rest();
          end();
        };
        this.#hear = (reply) => {
          if (reply.kind === "progress") return onProgress?.(reply);
          if (reply.kind === "warning") return onWarning?.(reply.text);
          if (reply.kind === "finished") resolve(reply);
          else if (reply.kind === "failed") reject(new Error(reply.text));
          else {
            reject(new Error(`the engine stopped (${reply.text}); it starts again with the next call`));
            this.#stop();
          }
          release?.();
        };
        this.#send(request);
      };
      this.#queue = this.#queue
        .then(() => new Promise(turn))
        .catch(reject)
        .finally(() => signal?.removeEventListener("abort", cancel));
    });
  }

  /** Stops the worker once the requests so far have ended. */
  async close() {
    this.#queue = this.#queue.then(() => this.#stop());
    await this.#queue;
  }

  /** @param {EngineRequest} request */
  #send(request) {
    if (this.#thread) return this.#thread.send(request);
    const thread = startThread(this.#script, (reply) => thread === this.#thread && this.#hear(reply));
    this.#thread = thread;
    try {
      thread.send({ ...request, module: this.#module });
    } catch (error) {
      this.#stop(); // it never got its module
      throw error;
    }
  }

  #stop() {
    this.#thread?.stop();
    this.#thread = undefined;
  }
}
