export type CsvValue = string | number | bigint | boolean | null | undefined;

/** One line of CSV, with its line end. Strings stay text in a spreadsheet, so pass numbers as numbers. */
export function csvRow(values: readonly CsvValue[]): string {
  return `${values.map((value) => (typeof value === "string" ? csvText(value) : String(value ?? ""))).join(",")}\n`;
}

function csvText(text: string): string {
  const inert = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
