// What the module, its worker and the Go bridge say to one another.

interface MountedFile {
  path: string;
  data: Blob;
}

interface EngineRequest {
  /** Only in a worker's first request. */
  module?: WebAssembly.Module;
  operation: string;
  /** JSON, for the struct call in bridge/call.go. */
  options: string;
  model?: Uint8Array;
  /** With none, paths are those of Node's file system. */
  files: MountedFile[];
}

type EngineReply =
  | { kind: "progress"; stage: string; done: number; total: number }
  | { kind: "warning"; text: string }
  | { kind: "failed" | "crashed"; text: string }
  | { kind: "finished"; json: string; attached: Uint8Array<ArrayBuffer>[] };

interface BridgeListener {
  progress(stage: string, done: number, total: number): void;
  warn(text: string): void;
  attach(bytes: Uint8Array<ArrayBuffer>): void;
  fail(text: string): void;
  finish(json: string): void;
}

declare const goBridge: {
  call(request: EngineRequest, listener: BridgeListener): void;
  collect(): void;
};

/** From Go's wasm_exec.js. */
declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}
