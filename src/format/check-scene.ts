import { CellwrightError } from "../core/errors.ts";
import { checkPattern, Pattern } from "../core/pattern.ts";
import type { RuleSource, Scene } from "../core/scene.ts";

/** Every field of a scene is optional, so a world or a pattern given by mistake would pass for an empty one. */
export function checkScene(scene: Scene): Scene {
  const isData = typeof scene === "object" && scene && !ArrayBuffer.isView(scene);
  if (!isData || scene instanceof Pattern || scene instanceof Promise || "step" in scene || "toScene" in scene)
    throw new CellwrightError(
      "expected a scene, as from readScene, libraryScene or session.toScene(), or such as { pattern: world.snapshot(), rule }",
    );
  if (scene.pattern) checkPattern(scene.pattern);
  if (scene.rule) checkRuleSource(scene.rule);
  return scene;
}

export function checkRuleSource(source: RuleSource): void {
  if (typeof source?.name !== "string")
    throw new CellwrightError('expected a rule such as { name: "B3/S23" }, or { name, text } for a script');
}
