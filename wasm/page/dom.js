/** @import { Plots } from "../module/rfprint.js" */

/** @param {string} selector */
export const find = (selector) => /** @type {HTMLElement & {value: string}} */ (document.querySelector(selector));

/**
 * Makes an element. Strings among its children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} text @param {() => void} onclick */
export const button = (text, onclick, className = "") => make("button", { type: "button", className, onclick }, text);

/** The only place where text is read as markup. The engine has escaped all that came from a user. @param {Plots} plots */
export function plotsOf(plots) {
  return [...make("template", { innerHTML: plots }).content.children];
}

/** @param {HTMLElement} form @returns {Record<string, string>} Those that are filled in. */
export function fieldsOf(form) {
  const fields = [...new FormData(/** @type {HTMLFormElement} */ (form))];
  return Object.fromEntries(fields.flatMap(([name, value]) => (value ? [[name, String(value)]] : [])));
}

/** @param {string} name @param {BlobPart} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {object[]} rows */
export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** @param {number} n @param {string} noun */
export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
