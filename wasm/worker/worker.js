// Runs one request at a time on the Go bridge. The build joins Go's wasm_exec.js, files.js and this
// into one script, so that a stopped worker can start again without the network.

const COLLECT_BYTES = 16 << 20;
const PROGRESS_MS = 50;

const nodeModule = globalThis.process.getBuiltinModule;
const disk = nodeModule?.("node:fs");
const port = /** @type {MessagePort} */ (
  nodeModule?.("node:worker_threads").parentPort ?? /** @type {unknown} */ (self)
);

/** @param {EngineReply} message @param {Transferable[]} moved */
const reply = (message, moved = []) => port.postMessage(message, moved);

// Go keeps this object from its start, and each request puts its own files behind it.
/** @type {{constants: object}} */
const fileSystem = { ...(disk ?? Reflect.get(globalThis, "fs")) };
fileSystem.constants = disk?.constants ?? { ...fileSystem.constants, O_DIRECTORY: 1 << 16 };
Object.defineProperty(globalThis, "fs", { value: fileSystem });
if (!disk) {
  globalThis.process.cwd = () => "/";
  // Go also resumes inside promises, and a browser tells the page nothing of a fault there.
  addEventListener("unhandledrejection", ({ reason }) => reply({ kind: "crashed", text: String(reason) }));
}

/** @param {MountedFile[]} files @param {(bytes: number) => void} onRead */
function useFiles(files, onRead) {
  const source = disk && files.length === 0 ? disk : mount(files);
  const { stat, lstat, readdir, open, fstat, close, read } = /** @type {ReturnType<typeof mount>} */ (source);
  let bytes = 0;
  /** @type {typeof read} */
  const countedRead = (fd, into, offset, length, at, done) => {
    // Go lets go of each read's array only when it collects, which reading alone seldom brings about.
    if ((bytes % COLLECT_BYTES) + length >= COLLECT_BYTES) goBridge.collect();
    bytes += length;
    onRead(bytes);
    read(fd, into, offset, length, at, done);
  };
  Object.assign(fileSystem, { stat, lstat, readdir, open, fstat, close, read: countedRead });
}

/** @param {WebAssembly.Module} module */
async function startGo(module) {
  const go = new Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  go.run(instance).finally(() => reply({ kind: "crashed", text: "it may have run out of memory" }));
}

/** @param {EngineRequest} request */
async function answer(request) {
  if (request.module) await startGo(request.module);
  let toldAt = -Infinity;
  /** @type {BridgeListener["progress"]} */
  const progress = (stage, done, total) => {
    if (performance.now() - toldAt < PROGRESS_MS) return;
    toldAt = performance.now();
    reply({ kind: "progress", stage, done, total });
  };
  // Scoring reads once, so bytes show its progress even through one long recording.
  const size = request.files.reduce((sum, file) => sum + file.data.size, 0);
  const byBytes = size > 0 && ["identify", "verify"].includes(request.operation);
  useFiles(request.files, (bytes) => byBytes && progress("scoring", Math.min(bytes, size), size));

  /** @type {Uint8Array<ArrayBuffer>[]} */
  const attached = [];
  goBridge.call(request, {
    progress: byBytes ? () => {} : progress,
    warn: (text) => reply({ kind: "warning", text }),
    attach: (bytes) => attached.push(bytes),
    fail: (text) => reply({ kind: "failed", text }),
    finish(json) {
      const buffers = attached.map((bytes) => bytes.buffer);
      reply({ kind: "finished", json, attached }, buffers);
    },
  });
}

port.onmessage = ({ data }) => answer(data).catch((error) => reply({ kind: "crashed", text: String(error) }));
