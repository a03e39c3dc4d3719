/** The notices of the packages that end up in a bundle. Vite's own list leaves out workers and fonts. */

import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** What a package holds of others' work without saying so in its own licence file. */
const ALSO = {
  wasmoon: "It contains Lua 5.4, Copyright © 1994–2023 Lua.org, PUC-Rio, under the same MIT licence.",
};

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  const text = file && readFileSync(join(folder, file), "utf8").trim();
  return [`## ${name} ${version} (${license})`, text, ALSO[name]].filter(Boolean).join("\n\n");
}

export function licenseCollector() {
  const folders = new Set();
  const plugin = () => ({
    name: "collect-licenses",
    generateBundle(_options, bundle) {
      for (const source of Object.values(bundle).flatMap((output) => output.moduleIds ?? output.originalFileNames)) {
        const folder = /^[^\0].*node_modules\/(@[^/]+\/)?[^/]+/.exec(source)?.[0];
        if (folder) folders.add(resolve(this.environment.config.root, folder));
      }
    },
  });
  const notices = () => `${["# Bundled packages", ...[...folders].map(noticeOf).sort()].join("\n\n")}\n`;
  return { plugin, notices };
}
