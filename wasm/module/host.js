// What differs between a browser and Node.

const nodeModule = globalThis.process?.getBuiltinModule;

/** Reads one of the package's own files. @param {URL} url @returns {Promise<Blob>} */
export async function readAsset(url) {
  if (nodeModule) return new Blob([new Uint8Array(await nodeModule("node:fs/promises").readFile(url))]);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded: the server answered ${response.status}`);
  return response.blob();
}

/**
 * @typedef {object} Thread
 * @property {(request: EngineRequest) => void} send
 * @property {() => void} rest Lets Node exit, until the next request.
 * @property {() => void} stop
 */

/** @param {string} script @param {(reply: EngineReply) => void} hear @returns {Thread} */
export function startThread(script, hear) {
  /** @param {{message?: string}} error */
  const crash = ({ message = "its worker could not start" }) => hear({ kind: "crashed", text: message });
  if (nodeModule) {
    const worker = new (nodeModule("node:worker_threads").Worker)(script, { eval: true, execArgv: [] });
    worker.on("message", hear).on("error", crash);
    return {
      send(request) {
        worker.postMessage(request);
        worker.ref();
      },
      rest: () => worker.unref(),
      stop: () => worker.terminate(),
    };
  }
  // A worker from a blob, unlike one from a file, inherits the page's content security policy.
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(url);
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = crash;
  return {
    send: (request) => worker.postMessage(request),
    rest() {},
    stop() {
      worker.terminate();
      URL.revokeObjectURL(url);
    },
  };
}
