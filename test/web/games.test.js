import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { findEntry } from "../../src/scene/library.ts";
import { openScene } from "../../src/scene/open.ts";
import { cellsIn, draw } from "../pictures.js";
import { describeApp, eventually, linkTo, PHONE } from "./app.js";

const keysIn = ({ replay }) => replay.inputs.map(({ key }) => key);

describeApp("games", (visit) => {
  test("Totris is played from the library with keys alone, and keeps the best score", async () => {
    const app = await visit(linkTo({ cells: "o" }));
    await app.click("Library");
    await app.fill({ "Search the library": "42" });
    await app.button("Totris").press("Enter");
    await app.button("Pause").waitFor();
    await app.button("Change sign").waitFor();
    expect(await app.page.getByRole("toolbar", { name: "Tools" }).count()).toBe(0);
    expect(await app.page.locator(".editor").count()).toBe(0);
    await app.press("ArrowUp", "ArrowLeft", "ArrowLeft", "Space");
    await eventually(() => app.text("#score")).toBe("1");
    await app.page.locator("#world").click();
    const scene = await app.scene();
    expect(keysIn(scene)).toEqual(["up", "left", "left", "space"]);
    // States from 10 are the negative numbers.
    expect(scene.pattern.read({ x: 3, y: 19, width: 1, height: 1 })[0]).toBeGreaterThanOrEqual(10);
    expect(cellsIn((await openScene(scene)).world.snapshot())).toEqual(cellsIn(scene.pattern));

    await app.click("Resume");
    await eventually(async () => {
      await app.press("Space");
      return app.text(".curtain h2");
    }).toBe("Game over");
    expect(await app.text("#best")).toBe("21");
    await app.click("Play again");
    await eventually(() => app.text(".curtain")).toBe("");
    expect(Number(await app.text("#score"))).toBeLessThan(21);
    await app.reload();
    await eventually(() => app.text("#best")).toBe("21");
  });

  test("on a phone, buttons and swipes are a game's keys", async () => {
    const app = await visit("#totris", PHONE);
    await app.button("Pause").waitFor();
    const session = await app.page.context().newCDPSession(app.page);
    const touch = (type, ...xs) =>
      session.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x) => ({ x, y: 300 })) });
    await touch("touchStart", 100);
    await touch("touchMove", 200);
    await touch("touchEnd");
    await app.button("Drop").tap();
    await eventually(() => app.text("#score")).toBe("1");
    const scene = await app.scene();
    expect(keysIn(scene)).toEqual(["right", "space"]);
    expect(draw(scene.pattern, { x: 0, y: 19, width: 10, height: 1 })).toMatch(/^\.{6}\w\.{3}$/);
  });

  test("a game from a link waits to be started, and Snake ends at the wall", async () => {
    const app = await visit(linkTo({ ...findEntry("snake").scene, params: { speed: 20 } }));
    await eventually(() => app.text(".curtain h2")).toBe("Ready");
    await app.press("Enter");
    await eventually(() => app.text(".curtain h2")).toBe("Game over");
    const { x, width } = (await app.scene()).pattern.bounds;
    expect(x + width).toBe(24n);
  });

  test("the growth animation waits for Start, ends in its known picture, and offers true Life", async () => {
    const app = await visit("#growth");
    await app.page.locator(".launcher select").selectOption("cross");
    await eventually(app.population).toBe(20);
    await app.page.getByRole("slider", { name: "Speed" }).press("End");
    await app.click("Start");
    await app.button("Again").waitFor();
    expect(await app.button("Draw").isVisible()).toBe(false);
    const expected = readFileSync("test/cases/growth/cross.final.txt", "utf8").trim().toLowerCase().split(/\s+/);
    expect(draw((await app.scene()).pattern, { x: 0, y: 0, width: 100, height: 100 })).toBe(expected.join(" "));
    await app.click("Run this seed under true Life");
    await eventually(app.population).toBe(20);
    await app.goTo(2);
    await eventually(app.population).toBe(16);
  });
});
