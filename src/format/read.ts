import { CellwrightError, describeAt, inFile, type Warn } from "../core/errors.ts";
import type { RuleSource } from "../core/scene.ts";
import type { Rule } from "../rule/rule.ts";
import { isRuleFile } from "../rule/rule-file.ts";
import { isAtonw, readAtonw } from "./atonw.ts";
import { readCellwright } from "./cellwright.ts";
import { findPattern } from "./find.ts";
import { gunzip, isGzip } from "./gzip.ts";
import { FENCE, Lines } from "./lines.ts";
import type { FileScene } from "./notes.ts";
import { decodeText } from "./text.ts";

export type { FileScene };

export interface ReadOptions {
  /** The name to use in messages. Content decides the format. */
  readonly file?: string;
  readonly warn?: Warn;
}

/** A text's kind shows within this many characters. */
const HEAD = 2 ** 18;
const LUA =
  /^(?!!)[^\n#]{0,200}?\b(?:(?:SCRIPT_TYPE|NEIGHBORS_POS|STATES_NUM) *=|function +(?:get_next_state|world_step|step_world))/m;
const RULE_START = /^[ \t>]{0,32}(?:\[code\]|<pre>|<code>){0,2}@RULE\b/im;
const HOLDS_MORE_THAN_COMMENTS = /^[ \t]*[^#\s]/m;
const OTHER_FILES: readonly (readonly [signature: RegExp, kind: string])[] = [
  [/^.PNG/, "a PNG picture"],
  [/^GIF8[79]a/, "a GIF picture"],
  [/^.{6}(JFIF|Exif)/s, "a JPEG picture"],
  [/^PK\p{Cc}/u, "a zip archive; unpack it first"],
  [/^.NUMPY/, "a NumPy array"],
];

/** Reads a world, a pattern, an apgcode, a Lua script or a `.rule` file, gzipped or not, as saved or as pasted. */
export function readScene(data: Uint8Array | string, options: ReadOptions = {}): FileScene {
  return inFile(options.file, () => {
    if (typeof data === "string") return readText(decodeText(data), options);
    let bytes = data;
    // A browser may gzip a gzipped download once more.
    for (let layer = 0; layer < 2 && isGzip(bytes) && !isAtonw(bytes); layer++) bytes = gunzip(bytes);
    if (isAtonw(bytes)) return readAtonw(bytes);
    const head = trimPadding(decodeText(bytes.subarray(0, 512)));
    const kind = OTHER_FILES.find(([signature]) => signature.test(head))?.[1];
    if (kind) throw new CellwrightError(`this is not a pattern, but ${kind}`);
    const isBinary = /(?![\t-\r\u0080-\u009f])\p{Cc}/u.test(head.replace(/^[#!].*/gm, ""));
    const isNamedAtonw = /\.atonw(\.gz)?$/i.test(options.file ?? "");
    if (isNamedAtonw && !/^\ufeff?[\t-\r -~]{8}/.test(head)) return readAtonw(bytes);
    if (isBinary || (bytes.length > 0 && !head)) throw new CellwrightError("this is binary data in no known format");
    return readText(decodeText(bytes), options);
  });
}

/** Refuses a pattern from one of Golly's formats that uses a state which its rule lacks. */
export function checkStates({ highestState }: FileScene, rule: Pick<Rule, "name" | "states">): void {
  if (!highestState || highestState.state < rule.states) return;
  throw new CellwrightError(
    `the pattern has cells in state ${highestState.state}, but the states of ${rule.name} are 0 to ${rule.states - 1}`,
    highestState.place,
  );
}

/** Old programs end a text with Ctrl-Z, or fill its last block with zeros. */
function trimPadding(text: string): string {
  let end = text.length;
  while (end > 0 && "\0\x1a".includes(text[end - 1])) end--;
  return text.slice(0, end);
}

function readText(padded: string, { file, warn }: ReadOptions): FileScene {
  const text = trimPadding(padded);
  const head = text.slice(0, HEAD);
  const name = file?.split(/[\\/]/).at(-1);
  if (!/\S/.test(text)) throw new CellwrightError("there is nothing to read: it is empty");
  if (/^\s*\{\s*("|\}|$)/.test(head)) return readCellwright(text);
  if (LUA.test(head)) return { rule: { name: name ?? "script.lua", text: withoutFences(text) } };
  const { rest, rule } = takeRuleFile(text, name);
  const isLuaByName = /\.lua$/i.test(name ?? "") && /\b(function|local)\b|^\s*--/m.test(head);
  if (isLuaByName) return { rule: { name: name as string, text } };
  const scene = findPattern(new Lines(rest, file, warn));
  if (scene && rule) {
    const ruleName = /@RULE\s+(\S+)/i.exec(rule.text)?.[1] ?? rule.name;
    if (!scene.rule || scene.rule.name.toLowerCase() === ruleName.toLowerCase())
      return { ...scene, rule: { name: ruleName, text: rule.text } };
    warn?.(describeAt(`the pattern's rule is ${scene.rule.name}, so the @RULE ${ruleName} is not used`, { file }));
  }
  if (scene) return scene;
  if (rule) return { rule };
  if (isRuleFile(head)) return { rule: { name: name ?? "table.rule", text } };
  throw new CellwrightError(
    HOLDS_MORE_THAN_COMMENTS.test(head)
      ? "no pattern found; expected RLE, macrocell, .cells, Life 1.05 or 1.06, MCell, .atonw, .cellwright, an apgcode, a Lua script or a .rule file"
      : "there are comments, but no pattern",
  );
}

/** A script pasted as a Markdown or forum code block, with its lines at their old numbers. */
function withoutFences(text: string): string {
  const opening = /^(?:```\w*|\[code\])[ \t]*$/im.exec(text);
  if (!opening || LUA.test(text.slice(0, opening.index))) return text;
  const blank = text.slice(0, opening.index).replace(/[^\n]+/g, "");
  return blank + text.slice(opening.index + opening[0].length).split(/^(?:```|\[\/code\])/im, 1)[0];
}

/** Takes out a rule file, which runs from `@RULE` to the end of the text or of its code block. */
function takeRuleFile(text: string, name = "table.rule"): { rest: string; rule?: Required<RuleSource> } {
  const start = text.includes("@") ? text.search(RULE_START) : -1;
  if (start < 0) return { rest: text };
  const [before, block] = [text.slice(0, start), text.slice(start)];
  const isWrapped = !block.startsWith("@") || /^(?!#).{0,200}(```|\[code|<pre|<code)/im.test(before);
  if (!isWrapped && !HOLDS_MORE_THAN_COMMENTS.test(before)) return { rest: "", rule: { name, text } };
  if (!isWrapped) return { rest: before, rule: { name, text: block } };
  const lines = new Lines(block);
  const first = lines.find(0, (line) => line !== FENCE);
  const end = lines.find(first, (line) => line === FENCE);
  return {
    rest: before + "\n".repeat((lines.place(end).line ?? 1) - 1) + lines.all.slice(end).join("\n"),
    rule: { name, text: `${lines.all.slice(first, end).join("\n")}\n` },
  };
}
