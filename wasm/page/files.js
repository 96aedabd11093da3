/** @import { Reading } from "../module/rfprint.js" */
import { find } from "./dom.js";

/**
 * Files that were given together, and what the user has said of their samples.
 * @typedef {{files: {path: string, data: Blob}[], reading: Reading}} Given
 */

/** @param {FileSystemEntry} entry @returns {Promise<Given["files"]>} */
async function filesIn(entry) {
  if (entry.isFile) {
    const data = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), data }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  // Each call gives only some of the entries.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return found.flat();
    found.push((await Promise.all(entries.map(filesIn))).flat());
  }
}

/**
 * Hears of the files and folders that are dropped on an element, or chosen through its inputs.
 * @param {string} selector
 * @param {(given: Promise<Given>) => void} take
 */
export function onFiles(selector, take) {
  const zone = find(selector);
  const named = (/** @type {File} */ data) => ({ path: data.webkitRelativePath || data.name, data });
  zone.onchange = ({ target }) => {
    if (!(target instanceof HTMLInputElement && target.files?.length)) return;
    take(Promise.resolve({ files: Array.from(target.files, named), reading: {} }));
    target.value = ""; // so that the same choice is heard again
  };
  zone.ondragover = () => zone.classList.add("over");
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = ({ dataTransfer }) => {
    zone.classList.remove("over");
    if (!dataTransfer?.files.length) return;
    const found = Array.from(dataTransfer.items, (item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? filesIn(entry) : file ? [named(file)] : [];
    });
    take(Promise.all(found).then((files) => ({ files: files.flat(), reading: {} })));
  };
}

// A file that misses its zone must not replace the page, and the model with it.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
