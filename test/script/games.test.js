import { describe, expect, test } from "vitest";
import { Pattern } from "../../src/core/pattern.ts";
import { draw } from "../pictures.js";
import { libraryScript, worldOf } from "./helpers.js";

const play = (world, keys) => {
  for (const key of keys.split(" ")) world.press(key);
};

function stepUntil(world, happened) {
  for (let steps = 0; !happened(); steps++) {
    if (steps > 500) throw new Error("it never happened");
    world.step();
  }
}

describe("Totris", async () => {
  const script = await libraryScript("games/totris");
  const stateOf = (number) => (number >= 0 ? number : 9 - number);

  /** A game whose lowest rows already hold these numbers. */
  function game(...rows) {
    const cells = rows.flatMap((row) => Array.from({ length: 10 }, (_, x) => stateOf(row[x] ?? 0)));
    return worldOf(script, {
      pattern: Pattern.fromCells({ x: 0, y: 20 - rows.length, width: 10, height: rows.length }, cells),
    });
  }
  const labelsIn = (labels, row) => labels.filter(({ y }) => y === row).sort((a, b) => a.x - b.x);
  const numbersIn = (world, row) => labelsIn(world.display.labels, row).map(({ text }) => Number(text));
  const sumOf = (world, row) => Number(labelsIn(world.display.panels[0].labels, row)[0].text);
  const preview = (world) => Number(world.display.panels[1].labels[0].text);
  const flashes = (world, row) => labelsIn(world.display.labels, row).some(({ background }) => background);
  const [first] = numbersIn(game(), 0);
  /** Numbers that leave the sixth and the last column open, and lack `missing` to make 42. */
  const rowLacking = (missing) => [9, 9, 9, 9, 7, 0, 8, -9, -missing];

  test("it starts at once, read-only, with a number at the top centre and the sums and a preview beside it", () => {
    const world = game();
    expect([script.waits, world.display.locked, world.bounds]).toEqual([
      false,
      true,
      { x: 5n, y: 0n, width: 1n, height: 1n },
    ]);
    expect(world.display.panels).toMatchObject([
      { width: 1, height: 20 },
      { width: 1, height: 1 },
    ]);
    expect(() => world.set(0, 0, 1)).toThrow("read-only");
  });

  test("numbers are 1 to 9, follow the seed, and come as previewed", () => {
    const drawn = (seed) => {
      const world = worldOf(script.with({ seed }));
      return Array.from({ length: 4 }, () => {
        const next = preview(world);
        world.press("space");
        stepUntil(world, () => numbersIn(world, 0).length > 0);
        expect(numbersIn(world, 0)).toEqual([next]);
        return next;
      }).join("");
    };
    expect(drawn(1) + drawn(2)).toMatch(/^[1-9]{8}$/);
    expect(drawn(1)).toBe(drawn(1));
    expect(drawn(1)).not.toBe(drawn(2));
  });

  test("Up changes the sign, which is written out", () => {
    const world = game();
    world.press("up");
    expect([world.display.labels[0].text, world.get(5, 0)]).toEqual([`-${first}`, 9 + first]);
    world.press("up");
    expect(numbersIn(world, 0)).toEqual([first]);
  });

  test("the number falls by itself, sooner with Down, and stops at walls and other numbers", () => {
    const world = game();
    world.step(30);
    play(world, "down left left left left left left left");
    expect(world.bounds).toMatchObject({ x: 0n, y: 2n });
    play(world, "right ".repeat(12));
    expect(world.bounds.x).toBe(9n);

    const blocked = game([0, 0, 0, 0, 1]);
    play(blocked, `${"down ".repeat(19)}left`);
    expect([blocked.get(4, 19), blocked.get(5, 19)]).toEqual([1, first]);
  });

  test("the falling number is left out of the sums and of the check", () => {
    const world = game([1], rowLacking(first), [0, 0, 0, 0, 1]);
    play(world, "down ".repeat(18));
    world.step(10);
    expect([world.get(5, 18), sumOf(world, 18), flashes(world, 18)]).toEqual([first, 42 - first, false]);
  });

  test("a row with a gap and negative numbers reaches 42, flashes while play waits, and the rows above move down", () => {
    const world = game([3, -2], rowLacking(first));
    world.press("space");
    expect(sumOf(world, 19)).toBe(42);
    stepUntil(world, () => flashes(world, 19));
    expect(labelsIn(world.display.labels, 19)[0]).toMatchObject({ color: "#000000", background: "#c0c0c0" });
    let looks = "";
    while (sumOf(world, 19) === 42) {
      looks += flashes(world, 19) ? "#" : ".";
      expect(world.bounds.y).toBe(18n);
      play(world, "left space");
      world.step();
    }
    expect(looks.match(/#+/g).length).toBe(4);
    expect(labelsIn(world.display.labels, 19)[0]).toMatchObject({ color: "#ffffff", background: undefined });
    expect([numbersIn(world, 19), numbersIn(world, 18), world.display.score]).toEqual([[3, -2], [], 101]);
  });

  test("no 42 is missed, however fast the keys come", () => {
    const world = game(rowLacking(first));
    play(world, "space right right right right space space");
    stepUntil(world, () => world.display.score > 100);
    expect(numbersIn(world, 19)).toEqual([]);
  });

  test("rows are checked from the bottom up, and three of them raise the level and the speed", () => {
    const winning = [9, 9, 9, 9, 6];
    const world = game(winning, winning, winning);
    expect([flashes(world, 19), flashes(world, 18)]).toEqual([true, false]);
    stepUntil(world, () => world.bounds?.y === 0n);
    expect(world.display.status).toContain("Level 2");
    world.step(26);
    expect(world.bounds.y).toBe(1n);
  });

  test("left alone, the column fills and the game is over", () => {
    const world = game();
    world.step(1e9);
    expect([world.finished, world.display.ending, world.population]).toEqual([true, "Game over", 20n]);
  });
});

describe("Snake", async () => {
  const script = await libraryScript("games/snake", { params: { speed: 10 } });
  const crawl = (world, cells = 1) => world.step(5 * cells);
  const find = (world, state) => {
    const index = world.read({ x: 0, y: 0, width: 24, height: 18 }).indexOf(state);
    return { x: index % 24, y: Math.floor(index / 24) };
  };

  function eat(world) {
    const { score } = world.display;
    while (world.display.score === score && !world.finished) {
      const [head, apple] = [find(world, 2), find(world, 3)];
      world.press(head.x === apple.x ? "up" : "right");
      crawl(world);
    }
  }

  test("it cannot reverse, but two quick keys make a U-turn", () => {
    const world = worldOf(script);
    play(world, "left up left");
    crawl(world, 2);
    expect(draw(world, { x: 1, y: 7, width: 3, height: 2 })).toBe(".2o ..o");
  });

  test("a wall ends the game, unless the edges wrap", () => {
    const [walled, open] = [true, false].map((walls) => worldOf(script.with({ params: { walls } })));
    crawl(walled, 21);
    crawl(open, 21);
    expect([walled.display.ending, open.finished, find(open, 2).x]).toEqual(["Game over", false, 0]);
  });

  test("apples make it grow, until it can bite itself", () => {
    const world = worldOf(script.with({ params: { walls: false } }));
    eat(world);
    eat(world);
    expect([world.display.score, world.counts]).toEqual([2, [0n, 4n, 1n, 1n]]);
    for (const key of ["right", "up", "left", "down", "right"]) {
      world.press(key);
      crawl(world);
    }
    expect(world.display.ending).toBe("Game over");
  });
});
