import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { rfprint, test } from "./helpers.js";

test("1 GB is scored in flat memory, while the page responds, and can be cancelled", async ({
  app,
  page,
  browser,
  folder,
}) => {
  rfprint(folder, "simulate", "zwave", "--devices", "2", "--bits", "8", "-o", "radios");
  rfprint(folder, "train", "radios", "--cut", "detect", "-o", "radios.rfp");
  // Each megabyte is one recording of four bursts, drawn out with the noise that precedes them.
  const recording = readFileSync(join(folder, "radios/device-1/recording-1.sigmf-data"));
  const megabyte = Buffer.alloc(1e6, recording.subarray(0, 8000));
  recording.copy(megabyte);
  for (let i = 0; i < 1000; i++) {
    appendFileSync(join(folder, "large.cu8"), megabyte);
    if (i < 200) appendFileSync(join(folder, "small.cu8"), megabyte);
  }
  await app.drop("#model-card", "radios.rfp");

  const session = await browser.newBrowserCDPSession();
  /** Returns the most memory that Chromium's processes held while they scored a file, in megabytes. @param {string} file */
  async function peakWhileScoring(file) {
    await app.startDrop("#recordings-drop", file);
    const pids = (await session.send("SystemInfo.getProcessInfo")).processInfo.map(({ id }) => id).join();
    let peak = 0;
    do {
      const kilobytes = execFileSync("ps", ["-o", "rss=", "-p", pids], { encoding: "utf8" }).trim().split(/\s+/);
      peak = Math.max(peak, kilobytes.reduce((sum, k) => sum + Number(k), 0) / 1e3);
      await page.waitForTimeout(100);
    } while (await page.locator("body").getAttribute("aria-busy"));
    return peak;
  }
  const [small, large] = [await peakWhileScoring("small.cu8"), await peakWhileScoring("large.cu8")];
  console.log(`Chromium held ${small.toFixed()} MB for 200 MB of samples, and ${large.toFixed()} MB for 1 GB`);
  expect(large - small).toBeLessThan(120);
  expect(await app.verdicts()).toMatchObject([{ device: "device-1", bursts: 4000 }]);

  await app.startDrop("#recordings-drop", "large.cu8");
  await expect
    .poll(() => page.locator("#work progress").evaluate((bar) => Reflect.get(bar, "value")), { intervals: [20] })
    .toBeGreaterThan(0);
  await app.press("Cancel");
  await expect(page.locator("#identify-tab .message")).toHaveText("Cancelled.");
  await expect(page.locator("#verdict")).toBeEmpty();
  await app.drop("#recordings-drop", "radios/device-2");
  await expect(page.locator("#verdict h2")).toHaveText("device-2");
});
