/** Where in a user's file something is wrong. Lines and columns count from 1. */
export interface Place {
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
}

/** Bad input of any kind. Its message is complete and fit to show: `fire.lua:14: the cause`. */
export class CellwrightError extends Error {
  override readonly name = "CellwrightError";
  /** The message without the place. */
  readonly reason: string;
  readonly place: Place;

  constructor(reason: string, place: Place = {}) {
    super(describeAt(reason, place));
    this.reason = reason;
    this.place = place;
  }
}

/** Receives what is worth telling the user but does not stop the work. */
export type Warn = (message: string) => void;

export function describeAt(reason: string, { file, line, column }: Place): string {
  const start = file === undefined && line !== undefined ? [`line ${line}`] : [file, line];
  const place = [...start, column].filter((part) => part !== undefined).join(":");
  return place ? `${place}: ${reason}` : reason;
}

/** Runs `work`, and names `file` in any error of ours that does not name one yet. */
export function inFile<T>(file: string | undefined, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof CellwrightError) || error.place.file !== undefined) throw error;
    throw new CellwrightError(error.reason, { ...error.place, file });
  }
}

export function checkInteger(what: string, value: unknown, least: number, most: number): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value;
  throw new CellwrightError(
    `${what} must be a whole number from ${least} to ${most}, not ${String(value)}${typeof value === "bigint" ? "n" : ""}`,
  );
}
