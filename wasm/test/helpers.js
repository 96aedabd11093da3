/** @import { Locator, Page } from "@playwright/test" */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** @param {string} text */
export const parseLines = (text) => text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));

/** Runs the command line, and returns the rows that it prints. @param {string} cwd @param {string[]} args */
export function rfprint(cwd, ...args) {
  const { status, stdout, stderr } = spawnSync(join(root, "rfprint"), [...args, "--format", "json"], {
    cwd,
    encoding: "utf8",
  });
  expect([0, 1], stderr).toContain(status); // 1 is a rejected claim
  return parseLines(stdout);
}

/** Scores may differ in their last digits between back ends; all else is equal. @param {object[]} got @param {{score: number | null}[]} want */
export function expectVerdicts(got, want) {
  expect(want.length).toBeGreaterThan(0);
  expect(got).toMatchObject(want.map((v) => ({ ...v, score: v.score && expect.closeTo(v.score, 2) })));
}

/** The page, as a user works it. */
export class App {
  /** @param {Page} page @param {string} folder Holds the test's files. */
  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
  }

  async open() {
    await this.page.goto("/");
    await expect(this.page.locator("#verdict")).toContainText("Ready");
  }

  idle() {
    return expect(this.page.locator("body")).not.toHaveAttribute("aria-busy");
  }

  /** @param {string} name */
  async show(name) {
    await this.page.getByRole("link", { name }).click();
    await expect(this.page.getByRole("link", { name })).toHaveAttribute("aria-current", "page");
    await this.idle();
  }

  /** @param {string} name */
  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
    await this.idle();
  }

  /** Drags files and folders in from the desktop. @param {string} selector @param {string[]} paths */
  async startDrop(selector, ...paths) {
    const zone = this.page.locator(selector);
    await zone.scrollIntoViewIfNeeded();
    const { x = 0, y = 0 } = (await zone.boundingBox()) ?? {};
    const data = { items: [], files: paths.map((path) => join(this.folder, path)), dragOperationsMask: 1 };
    const session = await this.page.context().newCDPSession(this.page);
    const started = this.page.evaluate(() => new Promise((resolve) => addEventListener("drop", () => resolve(null))));
    for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
      await session.send("Input.dispatchDragEvent", { type, x: x + 9, y: y + 9, data });
    }
    await started;
  }

  /** @param {string} selector @param {string[]} paths */
  async drop(selector, ...paths) {
    await this.startDrop(selector, ...paths);
    await this.idle();
  }

  /** Presses a button, and keeps what it downloads. @param {string} name @param {string} file */
  async save(name, file) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    await download.saveAs(join(this.folder, file));
    return readFileSync(join(this.folder, file), "utf8");
  }

  async verdicts() {
    return parseLines(await this.save("Download JSON", "verdicts.jsonl"));
  }

  /** Finds a plot that is on show. @param {string} title @returns {Locator} */
  plot(title) {
    return this.page
      .getByRole("figure")
      .filter({ has: this.page.getByRole("heading", { name: title }) })
      .first();
  }
}

/** Every test of the page also checks that it throws nothing, and requests nothing once it has loaded. */
export const test = base.extend(
  /** @type {import("@playwright/test").Fixtures<{folder: string, app: App}, {}, {page: Page}>} */ ({
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async folder({}, use) {
      const folder = mkdtempSync(join(tmpdir(), "rfprint-"));
      await use(folder);
      rmSync(folder, { recursive: true });
    },
    async app({ page, folder }, use) {
      /** @type {string[]} */
      const faults = [];
      page.on("pageerror", (error) => faults.push(String(error)));
      const app = new App(page, folder);
      await app.open();
      page.context().on("request", (request) => request.url().startsWith("blob:") || faults.push(request.url()));
      await use(app);
      expect(faults).toEqual([]);
    },
  }),
);
