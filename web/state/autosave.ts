/** Keeps the open work on the shelf as it changes. Files are written by a worker of their own. */

import { computed, effect, signal } from "@preact/signals";
import type { PackedScene } from "../worker/packed.ts";
import type { Checkpoint } from "../worker/protocol.ts";
import { openDialog } from "./layout.ts";
import { messageOf, notify } from "./notices.ts";
import { standby } from "./remote.ts";
import { type Card, type Files, FORMAT, holdsUnstoredWork, put, remove } from "./shelf.ts";
import { chosenView } from "./view.ts";
import { checkpoint, checkpointDue, colors, own, revision, script, startOf, title, workId } from "./work.ts";
import { running } from "./world.ts";

/** Between saves lies at least this, and for a world that merely runs on, many times what the last one took. */
const PAUSE_MILLISECONDS = 60;
const PATIENCE_WHILE_RUNNING = 12;

interface Job {
  readonly card: Omit<Card, "savedAt">;
  readonly checkpoint: Checkpoint;
  readonly revision: number;
}

/** Why the work is not in the browser's storage, if it is not. */
export const storageProblem = signal<string | undefined>(undefined);
const savedRevision = signal(0);
export const saved = computed(() => savedRevision.value === revision.value && !storageProblem.value);

const scribe = standby();
const files = new WeakMap<PackedScene, Uint8Array>();
/** The latest state of each work that has changes to save. */
const jobs = new Map<string, Job>();
let lastFiles: Files | undefined;
let saving = Promise.resolve();
let timer: ReturnType<typeof setTimeout> | undefined;
let lastCost = 0;

/** Saves all that is waiting, now. */
export function flush(): Promise<void> {
  clearTimeout(timer);
  timer = undefined;
  saving = saving.then(async () => {
    for (const id of [...jobs.keys()]) {
      const [job, start] = [jobs.get(id), performance.now()];
      jobs.delete(id);
      if (job) await save(job);
      lastCost = performance.now() - start;
    }
  });
  return saving;
}

export function discard(id: string): void {
  jobs.delete(id);
  saving = saving.then(() => remove(id));
}

async function fileOf(scene: PackedScene): Promise<Uint8Array> {
  const file = files.get(scene) ?? (await scribe().call("write", scene, "cellwright"));
  files.set(scene, file);
  return file;
}

async function save({ card, checkpoint, revision }: Job): Promise<void> {
  try {
    const start = startOf(checkpoint);
    const next = { scene: await fileOf(checkpoint.scene), start: start && (await fileOf(start)) };
    const changed = next.scene !== lastFiles?.scene || next.start !== lastFiles.start;
    lastFiles = next;
    await put({ ...card, savedAt: Date.now() }, next, changed);
    savedRevision.value = revision;
    storageProblem.value = undefined;
  } catch (error) {
    const cause = error instanceof DOMException || !error ? describeStorageError(error) : messageOf(error);
    if (card.own && !storageProblem.value) {
      const action = { label: "Save a file", run: () => openDialog("save") };
      notify("error", `Your work is still here, but it cannot be kept in this browser. ${cause}`, action);
    }
    if (card.own) storageProblem.value = cause;
  }
}

function describeStorageError(error: unknown): string {
  const full = error instanceof DOMException && error.name === "QuotaExceededError";
  return full ? "Its storage is full." : "Its storage is blocked.";
}

effect(() => {
  if (!checkpoint.value || checkpointDue.value) return;
  const card = {
    format: FORMAT,
    id: workId.value,
    title: title.value,
    own: own.value,
    running: running.value,
    view: chosenView.value,
    colors: colors.value,
    draft: script.value?.text === checkpoint.value.scene.rule?.text ? undefined : script.value,
  };
  jobs.set(card.id, { card, checkpoint: checkpoint.value, revision: revision.value });
  const urgent = !running.value || revision.value !== savedRevision.peek();
  if (urgent) clearTimeout(timer);
  if (urgent || timer === undefined)
    timer = setTimeout(flush, PAUSE_MILLISECONDS + (urgent ? 0 : PATIENCE_WHILE_RUNNING * lastCost));
});

addEventListener("visibilitychange", flush);
addEventListener("beforeunload", (event) => {
  if (holdsUnstoredWork() || (own.value && !saved.value)) event.preventDefault();
});
