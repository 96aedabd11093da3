// Go reads files through calls like those of Node's fs. These answer them from Blobs, so the
// engine finds devices, manifests and SigMF pairs in dropped folders as it does on a disk.

/** @typedef {(error: {code: string} | null, result?: unknown) => void} Done */
/** @typedef {{id: number, data?: Blob, head?: Uint8Array, children: Map<string, Entry>}} Entry */

const CHUNK_BYTES = 2 << 20;
/** Training opens each file many times, so the first chunks of files are kept, up to this much. */
const HEADS_BYTES = 64 << 20;

/** Reads a Blob a chunk at a time, with the next chunk on its way. */
class ChunkReader {
  /** Of a read that names none. */
  position = 0;
  #index;
  #bytes;
  #budget;
  /** @type {Promise<ArrayBuffer> | undefined} */
  #next;

  /** @param {Entry} entry @param {{bytes: number}} budget What is left for heads. */
  constructor(entry, budget) {
    this.entry = entry;
    this.#budget = budget;
    this.#index = entry.head ? 0 : -1;
    this.#bytes = entry.head ?? new Uint8Array();
  }

  /** @param {Uint8Array} into @param {number | null} position @param {Done} done */
  read(into, position, done) {
    const { data } = this.entry;
    const at = position ?? this.position;
    const index = Math.floor(at / CHUNK_BYTES);
    if (!data) return done({ code: "EISDIR" });
    if (at >= data.size) return done(null, 0);
    if (index === this.#index) {
      const part = this.#bytes.subarray(at % CHUNK_BYTES, (at % CHUNK_BYTES) + into.length);
      into.set(part);
      if (position === null) this.position += part.length;
      return done(null, part.length);
    }
    const load = (/** @type {number} */ i) => data.slice(i * CHUNK_BYTES, (i + 1) * CHUNK_BYTES).arrayBuffer();
    const follows = index > 0 && index === this.#index + 1;
    const chunk = (follows && this.#next) || load(index);
    this.#next = follows ? load(index + 1) : undefined;
    this.#next?.catch(() => {}); // it fails the read that needs it
    chunk.then(
      (buffer) => {
        [this.#index, this.#bytes] = [index, new Uint8Array(buffer)];
        if (index === 0 && buffer.byteLength <= this.#budget.bytes) {
          this.#budget.bytes -= buffer.byteLength;
          this.entry.head = this.#bytes;
        }
        this.read(into, position, done);
      },
      () => done({ code: "EIO" }),
    );
  }
}

/** @param {Entry} entry */
function statOf({ id, data }) {
  const unused = "dev nlink uid gid rdev blksize blocks atimeMs mtimeMs ctimeMs".split(" ").map((key) => [key, 0]);
  const kind = data ? { mode: 0o100444, size: data.size } : { mode: 0o40555, size: 0 };
  return { ...Object.fromEntries(unused), ...kind, ino: id, isDirectory: () => !data };
}

/** Returns a read-only file system. @param {MountedFile[]} files */
// biome-ignore lint/correctness/noUnusedVariables: worker.js is joined to this file
function mount(files) {
  let ids = 10; // clear of the standard streams
  /** @type {Entry} */
  const root = { id: ids++, children: new Map() };
  const namesIn = (/** @type {string} */ path) => path.split("/").filter((name) => name && name !== ".");
  for (const { path, data } of files) {
    let entry = root;
    for (const name of namesIn(path)) {
      const child = entry.children.get(name) ?? { id: ids++, children: new Map() };
      entry.children.set(name, child);
      entry = child;
    }
    entry.data = data;
  }

  /** @param {string} path @param {Done} done @param {(entry: Entry) => unknown} use */
  function withEntry(path, done, use) {
    /** @type {Entry | undefined} */
    let entry = root;
    for (const name of namesIn(path)) entry = entry?.children.get(name);
    return entry ? done(null, use(entry)) : done({ code: "ENOENT" });
  }
  /** @type {Map<number, ChunkReader>} */
  const readers = new Map();
  const budget = { bytes: HEADS_BYTES };
  /** @param {number} fd @param {Done} done @param {(reader: ChunkReader) => void} use */
  function withReader(fd, done, use) {
    const reader = readers.get(fd);
    return reader ? use(reader) : done({ code: "EBADF" });
  }
  /** @param {string} path @param {Done} done */
  const stat = (path, done) => withEntry(path, done, statOf);
  return {
    stat,
    lstat: stat,
    /** @param {string} path @param {Done} done */
    readdir: (path, done) => withEntry(path, done, (entry) => [...entry.children.keys()]),
    /** @param {string} path @param {number} _flags @param {number} _mode @param {Done} done */
    open: (path, _flags, _mode, done) =>
      withEntry(path, done, (entry) => {
        readers.set(ids, new ChunkReader(entry, budget));
        return ids++;
      }),
    /** @param {number} fd @param {Done} done */
    fstat: (fd, done) => withReader(fd, done, (reader) => done(null, statOf(reader.entry))),
    /** @param {number} fd @param {Done} done */
    close: (fd, done) => done(null, readers.delete(fd)),
    /** @type {(fd: number, into: Uint8Array, offset: number, length: number, at: number | null, done: Done) => void} */
    read: (fd, into, offset, length, at, done) =>
      withReader(fd, done, (reader) => reader.read(into.subarray(offset, offset + length), at, done)),
  };
}
