import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const chromium = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
const site = process.env.OUTPLAY_SITE ?? "../target/web-test";
const port = 4179;

export default defineConfig({
  testDir: "tests",
  outputDir: "../target/web-results",
  reporter: "list",
  forbidOnly: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    baseURL: `http://127.0.0.1:${port}/`,
    viewport: { width: 1280, height: 900 },
    contextOptions: { reducedMotion: "reduce" },
    launchOptions: { executablePath: chromium, args: ["--disable-gpu", "--disable-quic"] },
  },
  webServer: {
    command: `npx sirv ${site} --brotli --quiet --host 127.0.0.1 --port ${port}`,
    url: `http://127.0.0.1:${port}/`,
  },
});
