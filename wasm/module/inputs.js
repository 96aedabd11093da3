/** @import { Inputs } from "./types.js" */

/** The files of one call, which share a tree of folders. */
export class FileTree {
  /** @type {Map<string, Blob>} */
  #files = new Map();

  /**
   * Adds inputs, and returns the paths that the command line would be given for them.
   * @param {Inputs} inputs
   */
  add(inputs = []) {
    const listed = typeof inputs === "object" && Symbol.iterator in inputs ? [...inputs] : [inputs];
    const paths = listed.map((input) => {
      if (typeof input === "string") return input;
      const { path, data } =
        input instanceof Blob ? { path: input.webkitRelativePath || input.name, data: input } : input;
      if (!path || !data) throw new TypeError("an input is a File, or {path, data} with a Blob or bytes as data");
      if (this.#files.has(path)) throw new Error(`${path}: two files have this path; rename one, or its folder`);
      this.#files.set(path, data instanceof Blob ? data : new Blob([data]));
      return path.split("/").find((name) => name && name !== ".") ?? path;
    });
    return [...new Set(paths)];
  }

  /** @returns {MountedFile[]} */
  get files() {
    return Array.from(this.#files, ([path, data]) => ({ path, data }));
  }
}
