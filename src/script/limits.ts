/** Limits of scripts. docs/limits.md states them. */

export const MAX_SCRIPT_LENGTH = 2 ** 22;
export const MAX_LUA_MEMORY = 256 * 2 ** 20;
/** Values and characters in one declaration, such as NEIGHBORS_POS. */
export const MAX_DECLARATION_SIZE = 2 ** 22;

/** How long one call of a script's function may take. */
export const CALL_MILLISECONDS = 3000;
/** Work on many cells or neighbourhoods may take this much longer for each. */
export const CELL_MILLISECONDS = 0.03;
/** For one batch of an engine's calls to a rule that could not be tabulated. */
export const BATCH_MILLISECONDS = 10_000;
/** For replaying a saved run. */
export const REPLAY_MILLISECONDS = 20_000;

export const MAX_GRID_CELLS = 2 ** 26;
export const MAX_PARAMETERS = 64;
export const MAX_CHOICES = 256;
export const MAX_PANELS = 8;
export const MAX_PANEL_SIDE = 64;
/** On one grid. */
export const MAX_LABELS = 2 ** 16;
export const MAX_PRINTED_LINES = 100;

/** Characters; longer text is cut. */
export const MAX_LABEL_LENGTH = 8;
export const MAX_NAME_LENGTH = 80;
export const MAX_TEXT_LENGTH = 500;
