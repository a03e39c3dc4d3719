/** Finds Lua scripts, `.rule` files and `.cellwright` files in a pasted text, and takes their wrapping off. */

import { FENCE, Lines, textOfHtml } from "./lines.ts";
import { HEADER_START } from "./rle.ts";

/** Code is known by a line within this many characters of the start. */
const HEAD = 2 ** 18;
const LUA =
  /^(?!!)[^\n#]{0,200}?\b(?:(?:SCRIPT_TYPE|NEIGHBORS_POS|STATES_NUM)(?:\s|&nbsp;){0,40}=|function(?:\s|&nbsp;){1,9}(?:get_next_state|world_step|step_world))/m;
const OUR_JSON = /^[^\n#!]{0,200}?"format"\s{0,9}:\s{0,9}"cellwright"/m;
/** After indentation, quoting, or whatever opens a code block. */
const RULE_START =
  /(?<=^(?![#!])(?:[\p{Zs}\p{Cf}\t>]{0,32}|\p{Cc}\[[\d;]{0,20}m|[^\n]{0,200}(?:Select all ?|\[code\]|<(?:pre|code|div)\b[^<>\n]{0,200}>)))@RULE\b/imu;
const QUOTE_MARKS = /^(?:[ \t]{0,16}>){1,32}/;
/** Each must start its line or follow a sentence, so that a script which only mentions one is left alone. */
const BLOCK_START =
  /(?:^|: )[ \t]{0,16}(?:(?:```|~~~)[\w-]{0,20}[ \t]*$|\[code\b[^\]\n]{0,40}\]|(?:<(?:pre|code|div)\b[^<>\n]{0,200}>){1,4})/gim;
const BLOCK_END = /^[ \t]{0,16}(?:```|~~~)|\[\/code\]|<\/(?:code|pre)>/im;

/** The script in a text, if it holds one. */
export function findScript(text: string): string | undefined {
  return unwrap(text, LUA);
}

/** The JSON of a `.cellwright` file in a text, if it holds any. */
export function findJson(text: string): string | undefined {
  const json = /^\s*\{\s*("|\}|$)/.test(text.slice(0, HEAD)) ? text : unwrap(text, OUR_JSON);
  // Web pages indent with no-break spaces, which JSON does not allow.
  return json && /^ ?\u00a0/m.test(json) ? json.replaceAll("\u00a0", " ") : json;
}

/** The code around the first line with the sign, without e-mail quoting or block marks, at its old line numbers. */
function unwrap(text: string, sign: RegExp): string | undefined {
  const found = sign.exec(text.slice(0, HEAD));
  if (!found) return undefined;
  const marks = QUOTE_MARKS.exec(found[0])?.[0];
  if (marks) {
    const unquoted = text.replace(/^.+/gm, (line) => (line.startsWith(marks) ? line.slice(marks.length) : ""));
    return unwrap(unquoted.replace(/^ /gm, ""), sign);
  }
  const before = text.slice(0, found.index + found[0].length);
  const opening = [...before.matchAll(BLOCK_START)].at(-1);
  if (!opening || isInComment(before.slice(0, opening.index))) return text;
  const blank = before.slice(0, opening.index).replace(/[^\n]+/g, "");
  const rest = text.slice(opening.index + opening[0].length);
  const code = rest.split(BLOCK_END, 1)[0];
  // A mark without an end, or one that ends before the code, closes or belongs to something else.
  if (code === rest || !sign.test(code.slice(0, HEAD))) return text;
  return blank + (opening[0].includes("<") ? textOfHtml(code) : code);
}

/** Whether what follows this Lua is inside a comment. */
function isInComment(lua: string): boolean {
  return lua.lastIndexOf("--[[") > lua.lastIndexOf("]]") || lua.includes("--", lua.lastIndexOf("\n") + 1);
}

/** Parts a text into a rule file, which runs from `@RULE` to the end of its code block, and all the rest. */
export function takeRuleFile(text: string): { rest: string; ruleFile?: string } {
  const heading = text.includes("@") ? text.search(RULE_START) : -1;
  if (heading < 0) return { rest: text };
  const start = text.lastIndexOf("\n", heading) + 1;
  const [before, block] = [text.slice(0, start), text.slice(start)];
  const isWrapped =
    !/^@[^<\n]*(\n|$)/.test(block.slice(0, HEAD)) || /^(?!#).{0,200}(```|~~~|\[code|<pre|<code)/im.test(before);
  const lines = new Lines(block, { asWritten: !isWrapped });
  const first = lines.find(0, (line) => /@RULE/i.test(line));
  const end = endOfRuleFile(lines, first, isWrapped);
  const isAlone = !isWrapped && end === lines.length && !/^[ \t]*[^#\s]/m.test(before);
  if (isAlone) return { rest: "", ruleFile: text };
  const ruleFile = lines.all.slice(first, end).join("\n");
  return {
    rest: before + "\n".repeat((lines.place(end).line ?? 1) - 1) + lines.all.slice(end).join("\n"),
    ruleFile: ruleFile.slice(ruleFile.indexOf("@")),
  };
}

/** A pattern in the opening section is the rule's own example, but one after the last section is to be opened. */
function endOfRuleFile(lines: Lines, first: number, isWrapped: boolean): number {
  const end = isWrapped ? lines.find(first, (line) => line === FENCE) : lines.length;
  const lastSection = lines.all.findLastIndex((line, index) => index < end && /^\s*@[a-z]/i.test(line));
  if (lastSection === first) return end;
  return lines.find(lastSection, (line, index) => index === end || HEADER_START.test(line.slice(0, 200)));
}
