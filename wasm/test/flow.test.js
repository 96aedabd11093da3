// The whole job in the page, beside the command line.

import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { expectVerdicts, parseLines, rfprint, root, test } from "./helpers.js";

const tyres = join(root, "../shared/captures/tyre-sensors");

/** Each fills the folders "early" and "late" with a folder for each device. @type {Record<string, (folder: string) => void>} */
const fleets = {
  "simulated radios"(folder) {
    rfprint(folder, "simulate", "zwave", "--devices", "3", "-o", "early");
    rfprint(folder, "simulate", "zwave", "--devices", "3", "--day", "2", "--recordings", "2", "-o", "late");
  },
  "real tyre sensors"(folder) {
    test.skip(!existsSync(tyres), `${tyres} is not here`);
    for (const device of readdirSync(tyres)) {
      const files = readdirSync(join(tyres, device)).sort();
      for (const [i, file] of files.entries()) {
        cpSync(join(tyres, device, file), join(folder, i < files.length / 2 ? "early" : "late", device, file));
      }
    }
  },
};

for (const [name, fill] of Object.entries(fleets)) {
  test(`${name} get the command line's verdicts`, async ({ app, page, folder }) => {
    fill(folder);
    const devices = readdirSync(join(folder, "early"));
    rfprint(folder, "train", "early", "-o", "cli.rfp");
    const perBurst = rfprint(folder, "identify", "cli.rfp", "late");

    await test.step("look at the recordings", async () => {
      await app.show("Train");
      await app.drop("#data-drop", "early");
      await expect(page.locator("#data-size")).toContainText(`${devices.length} devices`);
      await page.locator(`#shown [label="${devices[1]}"] option`).first().click();
      await app.idle();
      const plot = app.plot(`A burst of ${devices[1]}`);
      for (const part of [".rf-trace", ".rf-spectra", ".rf-burst", ".rf-region"]) {
        await expect(plot.locator(part).first()).toBeVisible();
      }
    });

    await test.step("train, and use the model on the command line", async () => {
      await app.press("Train");
      await expect(page.locator("#learned")).toContainText("named right");
      await app.save("Download the model", "page.rfp");
      expectVerdicts(rfprint(folder, "identify", "page.rfp", "late"), perBurst);
    });

    await test.step("evaluate", async () => {
      await app.press("Evaluate");
      for (const title of ["Confusion", "Verification", "Relevance"]) await expect(app.plot(title)).toBeVisible();
      expect(await app.save("Download the report", "report.html")).toMatch(/^<!doctype html>/);
      const counts = (/** @type {{measure: string}[]} */ figures) => figures.filter((f) => f.measure === "confusion");
      const figures = counts(parseLines(await app.save("Download the figures", "figures.jsonl")));
      expect(figures).not.toEqual([]);
      expect(figures).toEqual(counts(rfprint(folder, "evaluate", "early", "--skip-left-out")));
    });

    await test.step("identify and verify", async () => {
      await app.show("Identify");
      await app.drop("#recordings-drop", "late");
      expectVerdicts(await app.verdicts(), rfprint(folder, "identify", "cli.rfp", "late", "--per", "file"));
      await expect(app.plot("Distance from each device")).toBeVisible();
      await expect(page.locator("#reasons .rf-ring path").first()).toBeVisible();
      await page.getByLabel("Claimed sender").selectOption(devices[0]);
      await app.idle();
      expectVerdicts(await app.verdicts(), rfprint(folder, "verify", "cli.rfp", "late", "--claim", devices[0]));
    });

    await test.step("open the command line's model, and enrol what it lacks", async () => {
      rfprint(folder, "enroll", "cli.rfp", "--remove", devices[0]);
      await page.getByLabel("Open a model").setInputFiles(join(folder, "cli.rfp"));
      await expect(page.locator("#model-size")).toContainText(`${devices.length - 1} devices`);
      await app.show("Train");
      await app.drop("#data-drop", `early/${devices[0]}`);
      await app.press("Add to the model");
      await app.show("Identify");
      await page.getByLabel("A verdict for each").selectOption("burst");
      await app.drop("#recordings-drop", "late");
      rfprint(folder, "enroll", "cli.rfp", `early/${devices[0]}`);
      expectVerdicts(await app.verdicts(), rfprint(folder, "identify", "cli.rfp", "late"));
    });
  });
}
