// The JavaScript module, from Node.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { expectVerdicts, rfprint, root, test } from "./helpers.js";

const built = join(root, "dist/web/module");

/** @type {import("../module/rfprint.js").Engine} */
let engine;
test.beforeAll(async () => {
  engine = await (await import(pathToFileURL(join(built, "rfprint.js")).href)).Engine.open();
});
test.afterAll(() => engine.close());

test("each WebAssembly module is at most 2.5 MB gzipped", () => {
  for (const name of ["simd.wasm", "plain.wasm"]) {
    expect(gzipSync(readFileSync(join(built, name)), { level: 9 }).length, name).toBeLessThanOrEqual(2.5e6);
  }
});

test("the packed module installs, has types, and runs the example in the manual", ({ folder }) => {
  /** @param {string} command @param {string[]} args */
  const run = (command, ...args) => execFileSync(command, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });
  writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  run("npm", "install", "--offline", "--no-audit", `./${run("npm", "pack", "--silent", built).trim()}`);
  rfprint(folder, "simulate", "zwave", "--devices", "2", "-o", "captures");
  rfprint(folder, "simulate", "zwave", "--devices", "2", "--day", "2", "--recordings", "1", "-o", "today");

  const [, example] = readFileSync(join(root, "docs/browser.md"), "utf8").match(/```js\n(.*?)```/s) ?? [];
  writeFileSync(join(folder, "example.js"), example);
  expect(run("node", "example.js")).toMatch(/^today\/device-1\/\S+ device-1 .*\ntoday\/device-2\/\S+ device-2 /);

  const misuse = '// @ts-expect-error\nawait engine.train("captures", { method: "none" });\n';
  writeFileSync(join(folder, "typed.ts"), example + misuse);
  const types = ["--types", "node", "--typeRoots", join(root, "wasm/node_modules/@types")];
  run(join(root, "wasm/node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", ...types, "typed.ts");
});

test("fingerprints and verdicts on a table are the command line's", async ({ folder }) => {
  rfprint(folder, "simulate", "zwave", "--devices", "2", "-o", "radios");
  const rows = rfprint(folder, "extract", "radios", "--features", "rfdna");
  const { columns, bursts, values } = await engine.extract(join(folder, "radios"), { features: "rfdna" });
  expect(bursts.map((b) => b.start)).toEqual(rows.map((row) => row.start));
  const wanted = rows.flatMap((row) => columns.map((name) => row[name]));
  expect(values).toHaveLength(wanted.length);
  expect(Math.max(...wanted.map((v, i) => Math.abs(values[i] - v) / Math.max(1, Math.abs(v))))).toBeLessThan(2e-3);

  const table = join(folder, "table.csv");
  rfprint(folder, "extract", "radios", "--features", "traits", "-o", table);
  const model = await engine.train(new File([readFileSync(table)], "table.csv"));
  writeFileSync(join(folder, "table.rfp"), model.bytes);
  expectVerdicts((await engine.identify(model, table)).verdicts, rfprint(folder, "identify", "table.rfp", table));
});

test("a surveyed recording of any kind of signal is drawn with its regions", async ({ folder }) => {
  for (const kind of ["ook", "lora", "ble"]) {
    rfprint(folder, "simulate", kind, "--devices", "2", "--recordings", "2", "-o", kind);
    const { front, recordings } = await engine.survey(join(folder, kind));
    const plots = front && (await engine.draw(join(folder, kind), { front, recording: recordings[3].file }));
    expect(plots?.signal, kind).toMatch(/rf-region.*rf-spectra.*A burst of device-2/s);
  }
});

test("a model that is no model is refused, and the engine goes on", async () => {
  const files = await engine.simulate({ radios: (await engine.radios()).slice(0, 2) });
  const model = await engine.train(files);
  /** @type {any[]} */
  const mistakes = ["devices.rfp", model.bytes, JSON.parse(JSON.stringify(model)), { bytes: model.bytes.buffer }];
  for (const mistake of mistakes) {
    await expect(engine.identify(mistake, files)).rejects.toThrow("a model is what load");
    await expect(engine.extract(files, { model: mistake })).rejects.toThrow("a model is what load");
  }
  const stored = { ...model, bytes: Buffer.concat([Buffer.alloc(3), model.bytes]).subarray(3) };
  expect((await engine.identify(stored, files[0], { per: "file" })).verdicts[0].device).toBe(
    model.summary.devices[0].name,
  );
});

test("a cancelled or mistaken call rejects, and spares the others", async () => {
  const files = await engine.simulate({ radios: (await engine.radios()).slice(0, 2) });
  const [running, queued] = [new AbortController(), new AbortController()];
  const calls = Promise.allSettled([
    engine.evaluate(files, { signal: running.signal, onProgress: () => running.abort() }),
    engine.train(files, { signal: queued.signal }),
    engine.train(files, { features: "colour" }),
    engine.train([files[0], files[0]]),
    engine.train(files),
  ]);
  queued.abort();
  expect((await calls).map((call) => (call.status === "rejected" ? String(call.reason) : "done"))).toEqual([
    expect.stringMatching(/^AbortError/),
    expect.stringMatching(/^AbortError/),
    expect.stringContaining("colour"),
    expect.stringContaining("two files have this path"),
    "done",
  ]);
});
