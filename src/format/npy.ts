import type { Scene } from "../core/scene.ts";
import { gridOf } from "./frame.ts";
import { encodeText, joinBytes } from "./text.ts";

const MAGIC_AND_VERSION = [0x93, ...encodeText("NUMPY"), 1, 0];
/** With the 10 bytes before it, a multiple of 64, as NumPy asks. */
const HEADER_LENGTH = 118;

/** A NumPy array of bytes, indexed `[y, x]` with the top row first. */
export function writeNpy(scene: Scene): Uint8Array {
  const { width, height, cells } = gridOf(scene, ".npy");
  const header = `{'descr': '|u1', 'fortran_order': False, 'shape': (${height}, ${width}), }`;
  return joinBytes([
    Uint8Array.of(...MAGIC_AND_VERSION, HEADER_LENGTH, 0),
    encodeText(`${header.padEnd(HEADER_LENGTH - 1)}\n`),
    cells,
  ]);
}
