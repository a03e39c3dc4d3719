import { computed, effect, untracked } from "@preact/signals";
import { CellwrightError } from "../../src/core/errors.ts";
import type { Key } from "../../src/script/types.ts";
import { narrow, sides } from "./layout.ts";
import { complain } from "./notices.ts";
import { problem, problemOf } from "./rule.ts";
import { bestScores } from "./settings.ts";
import { entry, own, randomSeed } from "./work.ts";
import { ask, finished, info, isGame, remote, status } from "./world.ts";

const KEY_NAMES: Readonly<Record<string, string>> = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  " ": "space",
};

const gameName = computed(() => info.value.title ?? info.value.source.name);
/** Every frame brings its own copy of the keys; by way of text, only a real change is passed on. */
const keysAsText = computed(() => JSON.stringify(status.value.display?.keys ?? []));
export const keys = computed((): readonly Key[] => JSON.parse(keysAsText.value));
export const score = computed(() => status.value.display?.score);
export const best = computed(() =>
  Object.hasOwn(bestScores.value, gameName.value) ? bestScores.value[gameName.value] : undefined,
);

/** The script's name for a key of the keyboard, if it listens to that key. */
export function gameKeyOf({ key }: KeyboardEvent): string | undefined {
  const name = KEY_NAMES[key] ?? key.toLowerCase();
  return keys.value.find((declared) => declared.key === name)?.key;
}

/** A paused game hears no keys. */
export function press(key: string): void {
  if (!status.value.running || !keys.value.some((declared) => declared.key === key)) return;
  own.value = true;
  remote.value?.call("press", key).catch((error) => {
    if (error instanceof CellwrightError) problem.value = problemOf(error, true);
    if (!remote.value?.ended) complain(error);
  });
}

export async function restart(): Promise<void> {
  await ask("reset", randomSeed());
  await ask("play");
}

export function pauseGame(): void {
  if (isGame.value && status.value.running) ask("pause");
}

effect(() => {
  if (score.value !== undefined && score.value > (best.value ?? -Infinity))
    bestScores.value = { ...bestScores.value, [gameName.value]: score.value };
});

// A library game that is over is not work to come back to.
effect(() => {
  if (isGame.value && finished.value && entry.value) own.value = false;
});

// A sheet hides a game's keys.
effect(() => {
  if (narrow.value && (sides.library.value || sides.inspector.value)) untracked(pauseGame);
});

addEventListener("blur", pauseGame);
