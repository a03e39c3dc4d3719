/** Builds all of dist/, and first installs the tools if they are missing. It prints nothing on standard output. */

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { licenseCollector } from "./licenses.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

function runNode(...args) {
  const { status } = spawnSync(process.execPath, args, { stdio: ["ignore", process.stderr, "inherit"] });
  if (status !== 0) process.exit(status ?? 1);
}

function installIfNeeded() {
  const { dependencies, devDependencies } = readJson("package.json");
  const locked = existsSync("package-lock.json") ? readJson("package-lock.json").packages : {};
  const isInstalled = (name) => {
    const folder = `node_modules/${name}`;
    const version = existsSync(`${folder}/package.json`) && readJson(`${folder}/package.json`).version;
    return version && version === (locked[folder]?.version ?? version);
  };
  if (Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) return;
  if (!process.env.npm_execpath) throw new Error("Run this through npm, as `npm run build`.");
  console.error("Installing packages…");
  // Without --ignore-scripts, npm would run `prepare`, which is this file.
  runNode(
    process.env.npm_execpath,
    "install",
    "--no-save",
    "--include=dev",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
  );
}

async function bundle(root, noticeFile) {
  const { build } = await import("vite");
  const { plugin, notices } = licenseCollector();
  await build({ root, logLevel: "warn", plugins: [plugin()], worker: { plugins: () => [plugin()] } });
  writeFileSync(noticeFile, notices());
}

/** Keeps only the declarations that the public ones lead to. */
function declareTypes() {
  runNode(
    join("node_modules/typescript", readJson("node_modules/typescript/package.json").bin.tsc),
    "-p",
    "tsconfig.types.json",
  );
  const reached = new Set([join("dist/types/index.d.ts")]);
  for (const file of reached) {
    for (const [, path] of readFileSync(file, "utf8").matchAll(/"(\.[^"]+)\.ts"/g))
      reached.add(join(dirname(file), `${path}.d.ts`));
  }
  for (const name of readdirSync("dist/types", { recursive: true })) {
    const file = join("dist/types", name);
    if (file.endsWith(".d.ts") && !reached.has(file)) rmSync(file);
  }
}

installIfNeeded();
console.error("Building Cellwright…");
await bundle(".", "dist/licenses.md");
await bundle("web", "dist/app/licenses.md");
declareTypes();
