import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "vitest";
import { describeApp, eventually, PHONE } from "./app.js";

/** Serious findings of axe, and controls that lie outside the window. */
async function faultsOf({ page }, selector = "html") {
  const { violations } = await new AxeBuilder({ page })
    .include(selector)
    .options({ resultTypes: ["violations"] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const outside = await page
    .locator("button:visible, input:visible")
    .evaluateAll((controls) =>
      controls
        .filter((control) => control.getBoundingClientRect().right > innerWidth)
        .map((control) => control.outerHTML),
    );
  return [...serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), ...outside];
}

describeApp("accessibility", (visit) => {
  test.each(["light", "dark"])(
    "the workbench has no serious findings at 1440 px, in the %s theme",
    async (colorScheme) => {
      const app = await visit("#epidemic", {
        viewport: { width: 1440, height: 900 },
        colorScheme,
        reducedMotion: "reduce",
      });
      await app.click("Select and move");
      await app.press("ControlOrMeta+a");
      await app.page.locator(".cm-line").first().click();
      await app.page.keyboard.insertText("(");
      await app.page.locator(".verdict.bad").waitFor();
      await app.drop({ "notes.txt": "no pattern here" });
      await eventually(app.notices).toContain("notes.txt");
      expect(await faultsOf(app)).toEqual([]);
    },
  );

  test("nor have the sheets, the dialogs or a game at 390 px", async () => {
    const app = await visit("#glider", { ...PHONE, reducedMotion: "reduce" });
    await app.click("Rule");
    expect(await faultsOf(app)).toEqual([]);
    for (const name of ["New", "Save", "Share", "Sweep", "Record GIF", "Shortcuts"]) {
      await app.click("Menu", name);
      await app.page.locator(".working").waitFor({ state: "detached" });
      expect(await faultsOf(app, "dialog"), name).toEqual([]);
      await app.press("Escape");
    }
    await app.click("Library", "Totris");
    await app.button("Drop").waitFor();
    await app.click("Pause");
    expect(await faultsOf(app)).toEqual([]);
  });
});
