/** The part of gifenc that we use; it ships no types. */
declare module "gifenc/dist/gifenc.esm.js" {
  export interface Encoder {
    writeFrame(
      pixels: Uint8Array,
      width: number,
      height: number,
      options: { palette?: readonly (readonly number[])[]; delay: number },
    ): void;
    finish(): void;
    bytes(): Uint8Array;
    readonly stream: { reset(): void };
  }
  export function GIFEncoder(): Encoder;
}
