import type { Command } from "commander";
import { LIBRARY, type LibraryEntry } from "../scene/library.ts";
import { examples } from "./options.ts";
import { print, printJson, table } from "./terminal.ts";

const HEADINGS: Record<LibraryEntry["kind"], string> = {
  rule: "Rules (cellwright run --rule NAME)",
  script: "Grid scripts (cellwright run NAME)",
  game: "Games (cellwright play NAME)",
  pattern: "Patterns (cellwright run NAME)",
};

export function define(command: Command): void {
  command.option("--json", "print one JSON object").action(({ json }: { json?: boolean }) => {
    const library = LIBRARY.map(({ name, kind, title, description }) => ({ name, kind, title, description }));
    if (json) return printJson({ library });
    const lines = table(library.map(({ name, description }) => [`  ${name}`, description])).split("\n");
    const section = ([kind, heading]: [string, string]): string =>
      [heading, ...lines.filter((_, i) => library[i].kind === kind)].join("\n");
    print(Object.entries(HEADINGS).map(section).join("\n\n"));
  });
  examples(command, ["cellwright list", "cellwright list --json"]);
}
