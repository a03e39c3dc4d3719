import { expect, test } from "vitest";
import { fullPalette } from "../../src/core/palette.ts";
import { Pattern } from "../../src/core/pattern.ts";
import { soup } from "../../src/core/random.ts";
import { readScene } from "../../src/format/read.ts";
import { writeScene } from "../../src/format/write.ts";
import { openScene } from "../../src/scene/open.ts";
import { cellsIn, draw, picture } from "../pictures.js";
import { describeApp, eventually, linkTo, PHONE, torus } from "./app.js";

const GLIDER = ".o. ..o ooo";
const LIVE = fullPalette()[1];

describeApp("drawing and running", (visit) => {
  test("each tool changes the cells that it should, and Undo takes them back in turn", async () => {
    const app = await visit(linkTo({ topology: torus(5), rule: { name: "WireWorld" }, palette: fullPalette() }));
    await app.drag([0, 0], [4, 0]);
    await app.drag([1, 0], [1, 0], "right");
    await app.shows("o.ooo ..... ..... ..... .....");
    await app.choose("Left button draws", "3");
    await app.click("Line");
    await app.drag([0, 1], [3, 4]);
    await app.shows("o.ooo 3.... .3... ..3.. ...3.");
    await app.press("2", "u");
    await app.drag([0, 4]);
    await app.shows("o.ooo 3.... 23... 223.. 2223.");
    await app.click("Pick a state");
    await app.drag([0, 0]);
    await eventually(() => app.text(".pen-0 span")).toMatch(/head/i);
    await app.click("Rectangle");
    await app.drag([3, 1], [4, 2]);
    await app.hover([1, 2]);
    await eventually(() => app.text(".readout")).toMatch(/^1, 2 · \w+/);
    await app.shows("o.ooo 3..oo 23.oo 223.. 2223.");
    await app.click("Undo", "Undo", "Undo");
    await app.shows("o.ooo ..... ..... ..... .....");
    await app.click("Redo");
    await app.shows("o.ooo 3.... .3... ..3.. ...3.");
  });

  test("a selection moves, turns, and goes through the clipboard as RLE", async () => {
    const app = await visit(linkTo({ cells: GLIDER, topology: torus(8) }));
    await app.click("Select and move");
    await app.drag([0, 0], [2, 2]);
    await app.drag([1, 1], [2, 1]);
    await app.click("Rotate right", "Flip top to bottom", "Cut");
    await eventually(app.population).toBe(0);
    const copied = await app.page.evaluate(() => navigator.clipboard.readText());
    expect(draw(readScene(copied).pattern)).toBe("oo. o.o o..");
    await app.hover([1, 1]);
    await app.press("ControlOrMeta+v");
    await app.button("Place").waitFor();
    expect(await app.population()).toBe(0);
    await app.drag([2, 2]);
    await app.shows(".... .oo. .o.o .o..");
  });

  test("stepping, stepping back, jumping and resetting all land on the right cells", async () => {
    const app = await visit(linkTo({ cells: GLIDER }));
    await app.click("Double the step", "Double the step", "Step");
    await app.shows(".... ..o. ...o .ooo");
    await app.click("Halve the step", "Halve the step", "Step back");
    await app.shows(".... .o.. ..oo .oo.");
    await app.goTo(2 ** 40);
    expect(cellsIn((await app.scene()).pattern)).toEqual(cellsIn(picture(GLIDER, 2 ** 38, 2 ** 38)));
    await app.click("Reset");
    await app.shows(GLIDER);
  });

  test("a stroke lands while the world runs, also when it is not being drawn", async () => {
    const app = await visit(linkTo({ topology: torus(8), rule: { name: "B/S012345678" } }));
    await app.click("Play", "Run without drawing");
    await eventually(app.generation).toBeGreaterThan(2);
    await app.drag([0, 0], [2, 2]);
    await eventually(app.population).toBe(3);
    await app.shows("... ... ...");
    await app.click("Pause");
    await app.shows("o.. .o. ..o");
  });

  test("a large world gives the same cells on the browser's threads", async () => {
    const rect = { x: 0, y: 0, width: 2048, height: 2048 };
    const scene = { topology: torus(2048), pattern: Pattern.fromCells(rect, soup(rect, 0.5, 2, 1)) };
    const app = await visit(linkTo({ cells: "o" }));
    expect(await app.page.evaluate("crossOriginIsolated")).toBe(true);
    await app.drop({ "soup.cellwright": await writeScene(scene, "cellwright") });
    await eventually(app.title).toBe("soup.cellwright");
    await app.goTo(3000);
    const { world } = await openScene(scene);
    world.step(3000);
    await eventually(app.population).toBe(Number(world.population));
  });

  test("the keyboard alone can draw", async () => {
    const app = await visit(linkTo({ topology: torus(8) }));
    await app.page.locator("#world").focus();
    await app.press("Shift+ArrowUp", "l", "Enter", "Shift+ArrowLeft", "Shift+ArrowLeft", "Enter");
    await eventually(app.population).toBe(3);
    expect(draw((await app.scene()).pattern)).toBe("ooo");
  });

  test("a new world has the size and state asked for, and a random fill follows its seed", async () => {
    const app = await visit(linkTo({ topology: torus(8), palette: fullPalette() }));
    await app.click("New");
    await app.fill({ Width: 20_000, Height: 20_000 });
    await app.click("Create");
    await eventually(app.notices).toContain("too large for the app");
    await app.fill({ Width: 30, Height: 7 });
    await app.choose("Cells", "1");
    await app.click("Create");
    await eventually(app.population).toBe(210);
    const fill = async (seed) => {
      await app.click("Random fill");
      await app.fill({ Seed: seed });
      await app.click("Fill the world");
      return cellsIn((await app.scene()).pattern);
    };
    const [first, other, again] = [await fill(1), await fill(2), await fill(1)];
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
  });

  test("lone cells a million apart are still seen when the view fits them", async () => {
    const app = await visit(linkTo({ pattern: picture("o").overlay(picture("o", 1e6, 1e6)) }));
    const blank = async () => app.pixelsOf(fullPalette()[0]);
    await app.shows("o");
    await app.click("Fit to view");
    await eventually(() => app.pixelsOf(LIVE)).toBeLessThan(20);
    const withCells = await blank();
    await app.click("Clear the world");
    await eventually(blank).toBeGreaterThanOrEqual(withCells + 2);
  });

  test("a finger draws, and two fingers zoom without drawing", async () => {
    const app = await visit(linkTo({ topology: torus(8) }), PHONE);
    const { x, y } = await app.pixel([4, 4]);
    await app.page.touchscreen.tap(x, y);
    await eventually(() => app.pixelsOf(LIVE)).toBe(19 * 19);
    const session = await app.page.context().newCDPSession(app.page);
    const fingers = (apart) => [-1, 1].map((side, id) => ({ x: x + side * apart, y, id }));
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(30) });
    await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(60) });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await eventually(() => app.pixelsOf(LIVE)).toBe(39 * 39);
    expect(await app.population()).toBe(1);
  });

  test("a hexagonal rule is drawn as hexagons", async () => {
    const view = { x: 0.5, y: 0.5, scale: 80 };
    const app = await visit(linkTo({ cells: "o", rule: { name: "B2/S34H" }, view }));
    await eventually(async () => (await app.pixelsOf(LIVE)) / 79 ** 2).toBeCloseTo(Math.sqrt(3) / 2, 1);
  });
});
