import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "test",
  reporter: "list",
  workers: 1,
  timeout: 240_000,
  expect: { timeout: 90_000 },
  use: { launchOptions: { executablePath } },
  webServer: {
    command: "go run ./serve -port 0 ../dist/web",
    // Playwright makes this group the address of the tests' pages.
    wait: { stderr: /open (?<playwright_test_base_url>http:\S+)/ },
    stderr: "ignore",
  },
});
