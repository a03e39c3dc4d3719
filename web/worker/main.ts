/** Every worker runs this. The page gives each one a single job: one world, or chores that must not stall it. */

import "./host.ts";
import { CellwrightError } from "../../src/core/errors.ts";
import { type Rect, toRect } from "../../src/core/geometry.ts";
import type { RuleSource, View } from "../../src/core/scene.ts";
import { openScene } from "../../src/scene/open.ts";
import { Bench } from "./bench.ts";
import * as chores from "./chores.ts";
import { Controls } from "./controls.ts";
import { Editing } from "./editing.ts";
import { lookupAmong, type Origin, readOrigin } from "./origin.ts";
import { serve, warn } from "./port.ts";
import type { Info, Status } from "./protocol.ts";
import { checkSize } from "./size.ts";

/** The megabytes that HashLife may take: less than on the command line, since tabs share a machine. */
const HASHLIFE_MEMORY = 600;

export interface Opened {
  readonly info: Info;
  readonly status: Status;
  readonly title: string;
  readonly comments: readonly string[];
  readonly view?: View;
  readonly bounds?: Rect;
  /** The scripts and `.rule` files known so far. */
  readonly rules: readonly RuleSource[];
}

const services: object[] = [chores, { open, ping }];

/** `start` is where Reset leads, if that is not the scene itself. */
async function open(origin: Origin, known: readonly RuleSource[], start?: Origin): Promise<Opened> {
  const { scene, rules: brought } = await readOrigin(origin);
  checkSize(scene.topology);
  const rules = [...known, ...brought];
  const options = { lookup: lookupAmong(rules), warn, memory: HASHLIFE_MEMORY };
  const session = await openScene(scene, options).catch(addAdvice);
  checkSize(session.world.topology);
  const ownStart = !scene.pattern && !scene.replay && session.script !== undefined;
  const bench = new Bench(session, options, ownStart, start && (await readOrigin(start)).scene);
  services.push(new Controls(bench), new Editing(bench));
  bench.checkpoint();
  const { bounds } = session.world;
  const { comments = [], view } = scene;
  const { info, status } = bench;
  return { info, status, title: session.title, comments, view, bounds: bounds ? toRect(bounds) : undefined, rules };
}

function addAdvice(error: unknown): never {
  if (!(error instanceof CellwrightError) || !error.reason.startsWith("unknown rule")) throw error;
  throw new CellwrightError(`${error.reason}\nIf you have its .rule file, drop or open that now.`, error.place);
}

function ping(): void {}

export type Api = typeof chores & { open: typeof open; ping: typeof ping } & Pick<Controls, keyof Controls> &
  Pick<Editing, keyof Editing>;

serve((name) => services.find((service) => name in service));
