import { CellwrightError } from "../core/errors.ts";
import { Pattern } from "../core/pattern.ts";
import type { Scene } from "../core/scene.ts";

/** Every field of a scene is optional, so a world or a pattern given by mistake would pass for an empty one. */
export function checkScene(scene: Scene): Scene {
  const isData = typeof scene === "object" && scene && !ArrayBuffer.isView(scene);
  if (!isData || scene instanceof Pattern || scene instanceof Promise || "step" in scene || "toScene" in scene)
    throw new CellwrightError(
      "expected a scene, as from readScene, libraryScene or session.toScene(), or such as { pattern: world.snapshot(), rule }",
    );
  if (scene.pattern) checkPattern(scene.pattern);
  if (scene.rule && typeof scene.rule.name !== "string")
    throw new CellwrightError('expected a rule such as { name: "B3/S23" }, or { name, text } for a script');
  return scene;
}

export function checkPattern(pattern: Pattern): Pattern {
  if (pattern instanceof Pattern) return pattern;
  throw new CellwrightError("expected a Pattern, such as scene.pattern or world.snapshot()");
}
