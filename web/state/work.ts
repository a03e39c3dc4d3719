/** What the user has open: the world, with the things about it that only the page knows. */

import { computed, signal } from "@preact/signals";
import { type Color, fullPalette, type Palette } from "../../src/core/palette.ts";
import type { RuleSource } from "../../src/core/scene.ts";
import { isBounded } from "../../src/core/topology.ts";
import type { Api } from "../worker/main.ts";
import type { PackedScene } from "../worker/packed.ts";
import type { Checkpoint } from "../worker/protocol.ts";
import { camera, chosenView } from "./view.ts";
import { ask, info } from "./world.ts";

export const workId = signal("");
export const title = signal("");
export const comments = signal<readonly string[]>([]);
/** The library entry that it came from, as long as it is unchanged. */
export const entry = signal<string | undefined>(undefined);
/** See `Card.own`. */
export const own = signal(false);
/** Counts the user's changes. */
export const revision = signal(0);
/** The colours that the user picked. */
export const colors = signal<Palette>([]);
/** The text in the editor. It need not load, and it waits there while a rule string is in use. */
export const script = signal<RuleSource | undefined>(undefined);
/** The latest state of the world that is safe from its worker. */
export const checkpoint = signal<Checkpoint | undefined>(undefined);
/** Whether the world has changed since, other than by running. */
export const checkpointDue = signal(false);

export const palette = computed(() => fullPalette(colors.value, info.value.palette));

export function touch(): void {
  own.value = true;
  entry.value = undefined;
  revision.value++;
}

/** As `ask`, for calls that change the work. */
export function change<Name extends keyof Api>(
  name: Name,
  ...args: Parameters<Api[Name]>
): ReturnType<typeof ask<Name>> {
  touch();
  return ask(name, ...args);
}

export function setColor(state: number, color: Color): void {
  colors.value = Object.assign([...colors.value], { [state]: color });
  touch();
}

/** The start, if the world has moved on from it. */
export function startOf({ scene, start }: Checkpoint): PackedScene | undefined {
  return start && (start.generation ?? 0n) < (scene.generation ?? 0n) ? start : undefined;
}

/** A scene from the worker, with the title, colours and view that the user sees. */
export function asSeen(scene: PackedScene): PackedScene {
  const length = Math.max(colors.value.length, scene.palette?.length ?? 0);
  const merged = Array.from({ length }, (_, state) => colors.value[state] ?? scene.palette?.[state]);
  // A finite world that merely fits this screen should fit the next one too.
  const view = isBounded(info.value.topology) ? chosenView.value : camera.value.view;
  return { ...scene, title: title.value, palette: merged, view };
}

export function randomSeed(): number {
  return Math.floor(Math.random() * 1e6);
}
