import { useSignal } from "@preact/signals";
import { Search, Trash2 } from "lucide-preact";
import { LIBRARY, type LibraryEntry } from "../../src/scene/library.ts";
import { discard } from "../state/autosave.ts";
import { notify } from "../state/notices.ts";
import { type Card, cards, filesOf, put } from "../state/shelf.ts";
import { openEntry, openWork } from "../state/sources.ts";
import { entry, workId } from "../state/work.ts";
import { bound, SheetHead } from "./controls.tsx";
import { Thumbnail } from "./thumbnail.tsx";

const GROUPS = ["Games", "Models", "Patterns", "Aton's automata"] as const;
const WORKS_AT_FIRST = 3;
const WHEN = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

function groupOf({ name, kind }: LibraryEntry): (typeof GROUPS)[number] {
  if (name.startsWith("aton/")) return "Aton's automata";
  return kind === "game" ? "Games" : kind === "pattern" ? "Patterns" : "Models";
}

function matches(query: string, ...texts: string[]): boolean {
  const text = texts.join(" ").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export function Library() {
  const query = useSignal("");
  const found = LIBRARY.filter((item) => matches(query.value, item.name, item.title, item.description, groupOf(item)));
  return (
    <aside class="side library" aria-label="Library">
      <SheetHead title="Library" />
      <label class="search">
        <Search />
        <input type="search" aria-label="Search the library" placeholder="Search" {...bound(query)} />
      </label>
      <div class="scroller">
        <Works query={query.value} />
        {GROUPS.map((group) => (
          <Shelf key={group} title={group} entries={found.filter((item) => groupOf(item) === group)} />
        ))}
        {found.length === 0 && <p class="hint">Nothing in the library matches “{query.value}”.</p>}
      </div>
    </aside>
  );
}

function Shelf({ title, entries }: { title: string; entries: readonly LibraryEntry[] }) {
  if (entries.length === 0) return null;
  return (
    <section>
      <h2>{title}</h2>
      <div class="cards">
        {entries.map(({ name, title, description }) => (
          <button
            type="button"
            key={name}
            class="card"
            title={description}
            aria-current={entry.value === name}
            onClick={() => openEntry(name)}
          >
            <Thumbnail entry={name} />
            <span>{title}</span>
          </button>
        ))}
      </div>
    </section>
  );
}

function Works({ query }: { query: string }) {
  const showAll = useSignal(false);
  const works = cards.value.filter((card) => card.own && matches(query, card.title));
  if (works.length === 0) return null;
  const shown = showAll.value ? works : works.slice(0, WORKS_AT_FIRST);
  return (
    <section aria-label="Your work">
      <h2>Your work</h2>
      {shown.map((card) => (
        <Work key={card.id} card={card} />
      ))}
      {shown.length < works.length && (
        <button type="button" class="link" onClick={() => (showAll.value = true)}>
          Show all {works.length}
        </button>
      )}
    </section>
  );
}

function Work({ card }: { card: Card }) {
  const [isOpen, name] = [card.id === workId.value, card.title || "Untitled"];
  const remove = async (): Promise<void> => {
    const files = await filesOf(card).catch(() => undefined);
    discard(card.id);
    notify("note", `Deleted “${name}”.`, files && { label: "Undo", run: () => put(card, files, true).catch(() => {}) });
  };
  return (
    <div class="work">
      <button type="button" class="quiet" aria-current={isOpen} onClick={() => isOpen || openWork(card.id)}>
        <span>{name}</span>
        <small>{isOpen ? "Open now" : WHEN.format(card.savedAt)}</small>
      </button>
      {!isOpen && (
        <button type="button" class="quiet icon" aria-label={`Delete ${name}`} title="Delete" onClick={remove}>
          <Trash2 />
        </button>
      )}
    </div>
  );
}
