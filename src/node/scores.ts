/** The best score of each game, kept in the user's own folder for application state. */

import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { readFile, writeAtomically } from "./files.ts";

function scoreFile(): string {
  const folders: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(homedir(), "Library", "Application Support"),
    win32: process.env.LOCALAPPDATA,
  };
  const state = process.env.XDG_STATE_HOME || folders[process.platform] || join(homedir(), ".local", "state");
  return join(state, "cellwright", "scores.json");
}

/** A missing or damaged file counts as no scores. */
function readScores(): Map<string, number> {
  try {
    const scores: Record<string, number> = JSON.parse(new TextDecoder().decode(readFile(scoreFile())));
    return new Map(Object.entries(scores).filter(([, score]) => Number.isFinite(score)));
  } catch {
    return new Map();
  }
}

export function bestScore(game: string): number {
  return readScores().get(game) ?? 0;
}

/** Reads the file anew, since another terminal may have played meanwhile. */
export function keepScore(game: string, score: number): void {
  const scores = readScores();
  if (score <= (scores.get(game) ?? 0)) return;
  mkdirSync(dirname(scoreFile()), { recursive: true });
  writeAtomically(scoreFile(), `${JSON.stringify(Object.fromEntries(scores.set(game, score)), null, 2)}\n`);
}
