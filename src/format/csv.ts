export type CsvValue = string | number | bigint | boolean | null | undefined;

/** One line of CSV, with its line end. Strings stay text in a spreadsheet, so pass numbers as numbers. */
export function csvRow(values: readonly CsvValue[]): string {
  return `${values.map((value) => (typeof value === "string" ? csvText(value) : String(value ?? ""))).join(",")}\n`;
}

/** The first line of a table of populations. Of two columns with one name a reader would lose one, so none repeats. */
export function populationHeader(
  states: readonly number[],
  nameOf: (state: number) => string,
  hasOtherStates = false,
): string {
  const wanted = states.map(nameOf);
  const all = [...wanted, "generation", "population", "other states"];
  const names = wanted.map((name, i) => (all.indexOf(name) === all.lastIndexOf(name) ? name : `${name} ${states[i]}`));
  return csvRow(["generation", "population", ...names, ...(hasOtherStates ? ["other states"] : [])]);
}

function csvText(text: string): string {
  const inert = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
