/** Gets what the user types, and the parameters they set, into the running world. */

import { signal } from "@preact/signals";
import { CellwrightError } from "../../src/core/errors.ts";
import type { Params, RuleSource } from "../../src/core/scene.ts";
import { messageOf, notices, notify } from "./notices.ts";
import { resetPace } from "./pace.ts";
import { Cancelled, standby } from "./remote.ts";
import { deselect } from "./selection.ts";
import { fit } from "./view.ts";
import { change, script, title, touch } from "./work.ts";
import { info, remote, samples } from "./world.ts";

const TYPING_MILLISECONDS = 90;
/** A trial that has taken this long is not waited for when there is newer text. */
const PATIENCE_MILLISECONDS = 400;

export interface Problem {
  readonly message: string;
  readonly line?: number;
  /** Whether it came up while running, rather than keeping the rule from being taken. */
  readonly halted?: boolean;
}

export const problem = signal<Problem | undefined>(undefined);
export const compiling = signal(false);
/** Values on their way to the world. */
export const wantedParams = signal<Params>({});

const trial = standby();
let trialStart: number | undefined;
let attempts = 0;
let timer: ReturnType<typeof setTimeout> | undefined;
let settingParams = false;

export function problemOf(error: unknown, halted = false): Problem {
  const line = error instanceof CellwrightError ? error.place.line : undefined;
  return { message: line ? (error as CellwrightError).reason : messageOf(error), line, halted };
}

/** Starts the worker for trials and loads Lua there, so that the first edit is as quick as any. */
export function prepareForEdits(): void {
  if (attempts === 0)
    trial()
      .call("tryRule", { name: "", text: "" })
      .catch(() => {});
}

export function editScript(text: string, isWhole = false): void {
  const source = { name: script.value?.name ?? "rule.lua", text };
  script.value = source;
  touch();
  clearTimeout(timer);
  timer = setTimeout(() => useRule(source, isWhole), TYPING_MILLISECONDS);
}

/** Drops all changes that are under way, because another world has been opened. */
export function abandonEdits(): void {
  clearTimeout(timer);
  attempts++;
  compiling.value = false;
  problem.value = undefined;
}

/**
 * If the rule is refused, the last good one keeps running and `problem` says why. The world is fitted only to a rule
 * that comes whole, since one that is being typed passes through sizes and state counts that nobody means.
 */
export async function useRule(source: RuleSource, isWhole = source.text === undefined): Promise<void> {
  const attempt = ++attempts;
  compiling.value = true;
  try {
    if (source.text !== undefined) await tryOut(source);
    if (attempt !== attempts) return;
    const old = info.value;
    const outcome = await remote.value?.call("setRule", source, isWhole);
    if (info.value.title && info.value.title !== old.title) title.value = info.value.title;
    if (attempt !== attempts) return;
    touch();
    problem.value = undefined;
    if (source.text === undefined && info.value.source.text !== undefined) script.value = info.value.source;
    if (info.value.grid?.tick !== old.grid?.tick) resetPace(info.value.grid?.tick);
    if (isWhole && outcome?.bringsWorld) await useScriptWorld();
    if (outcome?.cleared) {
      // The warning that such cells never change is no longer true.
      notices.value = [];
      notify("note", "Cells in states that this rule does not have were cleared. Undo brings them back.");
    }
  } catch (error) {
    if (attempt === attempts && !(error instanceof Cancelled)) problem.value = problemOf(error);
  } finally {
    if (attempt === attempts) compiling.value = false;
  }
}

export async function useScriptWorld(): Promise<void> {
  deselect();
  samples.value = [];
  await change("useScriptWorld");
  await fit();
}

async function tryOut(source: RuleSource): Promise<void> {
  const stuck = (): boolean => trialStart !== undefined && performance.now() - trialStart >= PATIENCE_MILLISECONDS;
  const attempt = attempts;
  while (trialStart !== undefined && !stuck()) await new Promise((resolve) => setTimeout(resolve, 10));
  if (attempt !== attempts) return;
  if (stuck()) trial().end();
  const start = performance.now();
  trialStart = start;
  try {
    await trial().call("tryRule", source);
  } finally {
    if (trialStart === start) trialStart = undefined;
  }
}

/** While the world is busy with one value, a dragged slider's later values replace each other. */
export async function setParam(name: string, value: Params[string]): Promise<void> {
  wantedParams.value = { ...wantedParams.value, [name]: value };
  if (settingParams) return;
  settingParams = true;
  for (let sent: Params | undefined; sent !== wantedParams.value; ) {
    sent = wantedParams.value;
    await change("setParams", sent);
  }
  wantedParams.value = {};
  settingParams = false;
}
