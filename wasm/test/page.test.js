import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { App, rfprint, test } from "./helpers.js";

test("the example is one press from a verdict, by keyboard too", async ({ app, page }) => {
  for (let i = 0; i < 6; i++) await page.keyboard.press("Tab"); // past the four tabs, to the second radio
  await page.keyboard.press("Enter");
  await expect(page.locator("#verdict h2")).toHaveText("garage");
  await app.press("stranger");
  await expect(page.locator("#verdict h2")).toHaveText("Unknown");
  await expect(page.locator("#verdict")).toContainText("beyond the limit");
});

test("only the module that the browser can run is loaded", async ({ context, folder }) => {
  for (const [simd, module] of /** @type {const} */ ([
    [true, "simd.wasm"],
    [false, "plain.wasm"],
  ])) {
    const page = await context.newPage();
    /** @type {string[]} */
    const loaded = [];
    page.on("request", (request) => loaded.push(...(request.url().match(/\w+\.wasm$/) ?? [])));
    if (!simd) await page.addInitScript(() => Object.assign(WebAssembly, { validate: () => false }));
    const app = new App(page, folder);
    await app.open();
    await app.press("garage");
    await expect(page.locator("#verdict h2")).toHaveText("garage");
    expect(loaded).toEqual([module]);
    await page.close();
  }
});

test("the policy refuses even the page's own site, in the page and in its worker", async ({ page, folder }) => {
  await new App(page, folder).open();
  /** @param {string} url */
  const attempt = (url) =>
    fetch(url).then(
      () => "fetched",
      () => "refused",
    );
  expect(await page.evaluate(attempt, page.url())).toBe("refused");
  // Another origin would refuse this anyway, but a blob's worker has the page's.
  expect(await page.workers()[0].evaluate(attempt, page.url())).toBe("refused");
});

test("a damaged file gets a message, and the page goes on", async ({ app, page, folder }) => {
  writeFileSync(join(folder, "cut.wav"), "RIFF\xff\0\0\0WAVEfmt ");
  writeFileSync(join(folder, "empty_250k.cu8"), "");
  writeFileSync(join(folder, "cut.rfp"), "PK\x03\x04 and no more");
  const failure = page.locator("#identify-tab .failure");
  await app.drop("#recordings-drop", "cut.wav", "empty_250k.cu8");
  await expect(failure).toHaveText([/^cut\.wav: .+/, /^empty_250k\.cu8: .+/]);
  await expect(page.locator("#verdict")).toBeEmpty();
  await app.drop("#model-card", "cut.rfp");
  await expect(failure).toHaveText(/^cut\.rfp: this is not an rfprint model/);
  await app.press("garage");
  await expect(page.locator("#verdict h2")).toHaveText("garage");
  await expect(failure).toHaveCount(0);
});

test("it asks for a sample type that the file does not say", async ({ app, page, folder }) => {
  rfprint(folder, "simulate", "zwave", "--devices", "2", "--bits", "8", "-o", "radios");
  rfprint(folder, "train", "radios", "--cut", "detect", "-o", "radios.rfp");
  cpSync(join(folder, "radios/device-2/recording-1.sigmf-data"), join(folder, "capture.iq"));
  await app.drop("#model-card", "radios.rfp");
  await app.drop("#recordings-drop", "capture.iq");
  await expect(page.locator("#identify-tab .failure")).toHaveText(/^capture\.iq: .*choose the sample type below$/);
  await expect(page.getByLabel("Sample type")).toBeFocused();
  await page.getByLabel("Sample type").selectOption("cu8");
  await app.press("Read them again");
  await expect(page.locator("#verdict h2")).toHaveText("device-2");
});

test("file names and labels stay text", async ({ app, page, folder }) => {
  const name = `<b id="made">&amp;'`;
  rfprint(folder, "simulate", "zwave", "--devices", "2", "--bits", "8", "-o", "radios");
  for (const device of [1, 2]) {
    mkdirSync(join(folder, "odd", name + device), { recursive: true });
    for (const i of [1, 2, 3]) {
      const samples = readFileSync(join(folder, `radios/device-${device}/recording-${i}.sigmf-data`));
      writeFileSync(join(folder, "odd", name + device, `${name}${i}.cu8`), samples);
    }
  }
  await app.show("Train");
  await app.drop("#data-drop", "odd");
  await app.press("Train");
  await app.press("Evaluate");
  await app.show("Identify");
  await app.drop("#recordings-drop", "odd");
  await expect(page.locator("#verdict h2")).toHaveText(`${name}1`);
  await expect(app.plot("Distance from each device")).toContainText(`${name}2`);
  await expect(page.locator("#made")).toHaveCount(0);
});

test("the playground's methods respond to a change in the radio", async ({ app, page }) => {
  await app.show("Playground");
  const row = (/** @type {string} */ title) => page.locator(".method", { hasText: title });
  await expect(row("The default").locator(".own")).toHaveCount(16);
  expect(await row("MDA").locator(".own").count()).toBeGreaterThan(12);
  await page.getByLabel("Carrier error").fill("0");
  await page.getByLabel("Phase noise").fill("20");
  await expect(row("The default")).toContainText("16 unknown");
  await expect(row("MDA").locator(".own")).toHaveCount(0);
  await row("Natural measure").click();
  await expect(app.plot("Natural measure")).toContainText("this recording");
});

test("the benchmark times both back ends", async ({ app, page }) => {
  await app.show("Benchmark");
  await app.press("Run the benchmark");
  await expect(page.locator("#timings td:last-child")).toHaveText(Array(5).fill(/^\d+\.\d×$/));
});

test("every tab fits a phone's width", async ({ app, page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await app.press("garage");
  for (const tab of ["Identify", "Train", "Playground", "Benchmark"]) {
    await app.show(tab);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), tab).toBe(360);
  }
});
