/** The built app in Chromium, for the tests and the benchmark. */

import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Runs `cellwright open` on a free port. */
export async function serveApp(...args) {
  const server = spawn(process.execPath, [CLI, "open", ...args, "--port", "0", "--no-browser"]);
  const address = await new Promise((resolve, reject) => {
    let errors = "";
    server.stderr.on("data", (text) => (errors += text));
    server.stdout.on("data", (text) => resolve(/http\S+/.exec(text)[0]));
    server.on("exit", () => reject(new Error(`cellwright open failed: ${errors}`)));
  });
  return { address, close: () => server.kill() };
}

export function launch(executablePath) {
  return chromium.launch({ executablePath });
}

export function untilOpen(page) {
  return page.waitForFunction(() => document.querySelector(".title")?.value && !document.querySelector(".opening"));
}
