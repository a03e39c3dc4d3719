/**
 * Golly's macrocell files list the distinct nodes of a quadtree, children first, numbered from 1. A branch is its
 * level and four node numbers, 0 for an empty square. Leaves come in two kinds, and each of Golly's algorithms reads
 * only one: 8 × 8 pictures for two-state rule strings, and `1` followed by four states for all other rules.
 */

import { MAX_TREE_LEVEL } from "../core/limits.ts";
import { Pattern } from "../core/pattern.ts";
import type { Scene } from "../core/scene.ts";
import { branch, cellsOf, leaf, quad, sideOf, type Tree } from "../core/tree.ts";
import { findRule } from "../rule/parse.ts";
import { quote } from "../rule/spelling.ts";
import { cannotHold } from "./frame.ts";
import { MAX_NODES } from "./limits.ts";
import type { Lines } from "./lines.ts";
import { commentLines, middleOf, Notes, type Point, type Reading, ruleField, sourceLines } from "./notes.ts";
import { encodeText } from "./text.ts";

const PICTURE_LEVEL = 3;
const PICTURE_SIDE = 8;
const NODE = /^(\d+)\s+(\d+)\s+(\d+)\s+(\d+)\s+(\d+)$/;

/** `start` is the line of `[M2]`, or else of the first node. */
export function readMacrocell(lines: Lines, start: number): Reading {
  const notes = new Notes(lines);
  const trees: Tree[] = [null];
  const levels = [0];
  const unused = new Set<number>();
  const highest = { state: 0, index: start };
  let [index, lastNode] = [lines.at(start)[0] === "[" ? start + 1 : start, start];
  const fail = (reason: string): never => {
    throw lines.error(reason, index);
  };
  const child = (number: number, level: number): Tree => {
    if (number >= trees.length) fail(`node ${trees.length} refers to node ${number}, which does not come before it`);
    if (number > 0 && levels[number] !== level - 1)
      fail(
        `a node of level ${level} needs children of level ${level - 1}, but node ${number} has level ${levels[number]}`,
      );
    unused.delete(number);
    return trees[number];
  };
  const add = (level: number, tree: Tree): void => {
    if (trees.length > MAX_NODES) fail("the tree has too many nodes; the limit is 2^22");
    unused.add(trees.length);
    trees.push(tree);
    levels.push(level);
    lastNode = index;
  };
  for (; index < lines.length; index++) {
    const line = lines.at(index);
    const node = NODE.exec(line);
    if (node) {
      const [level, ...parts] = node.slice(1).map(Number);
      if (level < 1 || level > MAX_TREE_LEVEL) fail(`a node's level must be from 1 to ${MAX_TREE_LEVEL}, not ${level}`);
      const state = level === 1 ? Math.max(...parts) : 0;
      if (state > 255) fail(`state ${state} is too high; the highest is 255`);
      if (state > highest.state) Object.assign(highest, { state, index });
      if (level === 1) add(level, leaf(level, new Uint8Array(parts)));
      else
        add(
          level,
          branch(
            level,
            quad((east, south) => child(parts[2 * south + east], level)),
          ),
        );
    } else if (/^[.*$]/.test(line)) add(PICTURE_LEVEL, readPicture(line, fail));
    else if (line[0] === "#") {
      if (!line.startsWith("#FRAME")) notes.read(index);
    } else if (line.startsWith("[M2]")) break;
    else if (line !== "") {
      lines.expectEnd(index, "a node: a level and four node numbers, none negative");
      break;
    }
  }
  const level = levels[trees.length - 1];
  if (levels.some((other, number) => other >= level && number > 0 && number < trees.length - 1))
    throw lines.error("the file is cut short or damaged: its last node is not the largest", lastNode);
  if (unused.size > 1) lines.warn(`${unused.size - 1} of the nodes are not part of the pattern`, lastNode);
  const pattern = level > 0 ? new Pattern(trees[trees.length - 1], ...rootCorner(level)) : Pattern.empty;
  return { scene: notes.scene(pattern, start, highest), end: index };
}

function readPicture(line: string, fail: (reason: string) => never): Tree {
  const cells = new Uint8Array(PICTURE_SIDE * PICTURE_SIDE);
  let [x, y] = [0, 0];
  for (const mark of line) {
    if (mark === "$") [x, y] = [0, y + 1];
    else if (mark !== "*" && mark !== ".") fail(`unexpected ${quote(mark)} in a leaf, which holds only . * and $`);
    else if (x >= PICTURE_SIDE || y >= PICTURE_SIDE) fail("a leaf cannot be larger than 8 × 8 cells");
    else cells[y * PICTURE_SIDE + x++] = mark === "*" ? 1 : 0;
  }
  return leaf(PICTURE_LEVEL, cells);
}

function rootCorner(level: number): Point {
  return [-sideOf(level - 1), 1n - sideOf(level - 1)];
}

export function writeMacrocell(scene: Scene): Uint8Array {
  const [middleX, middleY] = middleOf(scene.topology);
  const pattern = (scene.pattern ?? Pattern.empty).translate(-middleX, -middleY);
  const usesPictures = pattern.counts.length <= 2 && isTwoStateString(scene);
  const numbers = new Map<string, number>();
  const numberOfTree = new Map<Tree, number>([[null, 0]]);
  const number = (line: string): number => {
    if (numbers.size > MAX_NODES) throw cannotHold("a macrocell file", "more than 2^22 nodes", ".cellwright");
    const known = numbers.get(line) ?? numbers.size + 1;
    numbers.set(line, known);
    return known;
  };
  const node = (level: number, parts: readonly number[]): number =>
    parts.some(Boolean) ? number(`${level} ${parts.join(" ")}`) : 0;
  const fromCells = (cells: Uint8Array, stride: number, at: number, level: number): number => {
    if (usesPictures && level === PICTURE_LEVEL) {
      const picture = writePicture(cells, stride, at);
      return picture ? number(picture) : 0;
    }
    const half = 2 ** (level - 1);
    const corners = [at, at + half, at + half * stride, at + half * stride + half];
    return node(
      level,
      corners.map((corner) => (level === 1 ? cells[corner] : fromCells(cells, stride, corner, level - 1))),
    );
  };
  const fromTree = (tree: Tree): number => {
    if (tree && !numberOfTree.has(tree)) {
      const { level } = tree;
      const isFlat = tree.cells || level <= (usesPictures ? PICTURE_LEVEL : 1);
      numberOfTree.set(
        tree,
        isFlat ? fromCells(cellsOf(tree, level), 2 ** level, 0, level) : node(level, tree.quadrants.map(fromTree)),
      );
    }
    return numberOfTree.get(tree) as number;
  };
  fromTree(centredRoot(pattern));
  const head = ["[M2] (Cellwright)", `#R ${ruleField(scene)}`, ...(scene.generation ? [`#G ${scene.generation}`] : [])];
  return encodeText(`${[...head, ...commentLines(scene), ...sourceLines(scene), ...numbers.keys()].join("\n")}\n`);
}

/** Whether Golly would run the rule with HashLife, rather than with one of its many-state algorithms. */
function isTwoStateString({ rule: source }: Scene): boolean {
  if (!source) return true;
  const rule = source.text === undefined ? findRule(source.name) : undefined;
  return rule?.states === 2 && /^(B[^/]*\/S[^/]*|W\d+|MAP.{6}|MAP.{22}|MAP.{86})$/.test(rule.name);
}

function centredRoot(pattern: Pattern): Tree {
  const { bounds } = pattern;
  if (!bounds) return null;
  // Golly reads a lone leaf as empty, so the root is always a branch.
  for (let level = PICTURE_LEVEL + 1; level <= MAX_TREE_LEVEL; level++) {
    const [left, top] = rootCorner(level);
    const [x, y] = [bounds.x - left, bounds.y - top];
    if (x >= 0n && y >= 0n && x + bounds.width <= sideOf(level) && y + bounds.height <= sideOf(level))
      return pattern.square(left, top, level);
  }
  throw cannotHold("a macrocell file", "cells this far from the origin", ".cellwright");
}

/** "" if the square is empty. */
function writePicture(cells: Uint8Array, stride: number, corner: number): string {
  let [picture, filled] = ["", 0];
  for (let y = 0; y < PICTURE_SIDE; y++) {
    let bits = 0;
    for (let x = 0; x < PICTURE_SIDE; x++) bits |= cells[corner + y * stride + x] << x;
    picture += pictureRow(bits);
    if (bits) filled = picture.length;
  }
  return picture.slice(0, filled);
}

const pictureRows: string[] = ["$"];

function pictureRow(bits: number): string {
  pictureRows[bits] ??= (bits & 1 ? "*" : ".") + pictureRow(bits >> 1);
  return pictureRows[bits];
}
