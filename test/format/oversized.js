/** Inputs past each limit. Run as a program, this tries the one it is given, and prints the outcome and its cost. */

import { gzipSync } from "node:zlib";

const zeros = (length) => gzipSync(Buffer.alloc(length));
const ours = (pattern) => JSON.stringify({ format: "cellwright", version: 1, pattern });
const table = (lines) => `@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:none\n${lines}`;
const ALL_STATES = `{${[...Array(256).keys()]}}`;

/** By name: the reader, a maker of its input, and the refusal. */
export const OVERSIZED = {
  "a file": ["readScene", () => Buffer.alloc(300_000_001).fill("o", 0, 512), /limit is 300 MB/],
  "unpacked data": ["readScene", () => Buffer.concat(Array(1000).fill(zeros(2 ** 24))), /limit is 300 MB/],
  "gzip members": ["readScene", () => Buffer.concat(Array(10_001).fill(zeros(0))), /too many members/],
  lines: ["readScene", () => `o!${"\n".repeat(2 ** 24)}`, /too many lines/],
  "a live run": ["readScene", () => "x = 1, y = 1\n2000000000o!", /runs are too long/],
  "many long runs": ["readScene", () => `x = 1, y = 1\n${"1000000o$".repeat(10_000)}!`, /runs are too long/],
  "a run's count": ["readScene", () => `x = 1, y = 1\n${"9".repeat(10 ** 6)}bo!`, /beyond 2\^52/],
  "a position": ["readScene", () => `#CXRLE Pos=${"9".repeat(10 ** 6)},0\no!`, /below 10\^310/],
  "a grid": ["readScene", () => "x = 1, y = 1, rule = B3/S23:T1000000,1000000\no!", /limit is 2\^32/],
  "an .atonw world": ["readScene", () => Buffer.alloc(1000, 255), /from 1 to 2\^30 cells/, "a.atonw"],
  "a macrocell tree's depth": [
    "readScene",
    () => `[M2]\n1 1 0 0 0\n${Array.from({ length: 10 ** 5 }, (_, i) => `${i + 2} ${i + 1} 0 0 0\n`).join("")}`,
    /level must be from 1 to 1000/,
  ],
  "a macrocell tree's nodes": ["readScene", () => `[M2]\n${"*\n".repeat(2 ** 22 + 1)}`, /too many nodes/],
  "a stored tree's depth": ["readScene", () => ours({ x: 0, y: 0, nodes: ["1001 0 0 0 0"] }), /within the limits/],
  "JSON values": ["readScene", () => `{"a":${"[".repeat(2 ** 24)}`, /too many values/],
  "an apgcode": ["readScene", () => `xp2_${"v".repeat(10 ** 6)}`, /limit is 100000 characters/],
  "a link": ["decodeLink", () => `v1.${"A".repeat(10 ** 7)}`, /limit is 65000 characters/],
  "a link's content": ["decodeLink", () => `v1.${zeros(2 ** 25).toString("base64url")}`, /limit is 16 MB/],
  "a rule string": ["parseRule", () => `B${"3".repeat(10 ** 7)}/S`, /over 20000 characters/],
  "a rule's range": ["parseRule", () => "R100000,C0,S1,B1", /from 1 to 500/],
  "a rule file": ["parseRuleFile", () => table("#".repeat(2 ** 25)), /32 MB/],
  "a table's transitions": [
    "parseRuleFile",
    () => table(`var a=${ALL_STATES}\nvar b={a}\nvar c={a}\na,a,b,b,c,c,0,0,0,1`),
    /over 2\^18 transitions/,
  ],
};

if (process.argv[1] === import.meta.filename) {
  const library = await import("../../dist/node.js");
  const [reader, make, , file] = OVERSIZED[process.argv[2]];
  const input = make();
  const before = process.cpuUsage();
  try {
    library[reader](input, reader === "readScene" ? { file } : undefined);
    console.log("{}");
  } catch ({ name, message }) {
    const seconds = process.cpuUsage(before).user / 1e6;
    console.log(JSON.stringify({ name, message, seconds, megabytes: process.resourceUsage().maxRSS / 1024 }));
  }
}
