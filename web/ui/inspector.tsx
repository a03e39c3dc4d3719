import { useSignal } from "@preact/signals";
import { Dices, Maximize2, Minimize2 } from "lucide-preact";
import { gapColor } from "../canvas/repaint.ts";
import { restart } from "../state/game.ts";
import { background, gap, MAX_GAP } from "../state/settings.ts";
import { comments, workId } from "../state/work.ts";
import { info, isGame } from "../state/world.ts";
import { Section, SheetHead, Slider, setter } from "./controls.tsx";
import { ParameterControl } from "./parameters.tsx";
import { Population } from "./population.tsx";
import { RulePanel } from "./rule.tsx";
import { States } from "./states.tsx";

const MOST_COMMENT_LINES = 400;

export function Inspector() {
  const { description, parameters } = info.value;
  const wide = useSignal(false);
  return (
    <aside class={wide.value ? "side inspector wide" : "side inspector"} aria-label="Rule and settings">
      <SheetHead title="Rule and settings" />
      <div class="scroller" key={workId.value}>
        {description && <p class="about">{description}</p>}
        {parameters.length > 0 && (
          <Section title="Parameters">
            <button type="button" class="link corner" title="Start again with another seed" onClick={restart}>
              <Dices />
              New run
            </button>
            {parameters.map((parameter) => (
              <ParameterControl key={parameter.name} of={parameter} />
            ))}
          </Section>
        )}
        <Section title="Rule">
          <button type="button" class="link corner roomy" onClick={() => (wide.value = !wide.value)}>
            {wide.value ? <Minimize2 /> : <Maximize2 />}
            {wide.value ? "Narrower" : "Wider"}
          </button>
          <RulePanel />
        </Section>
        {!isGame.value && (
          <Section title="Population">
            <Population />
          </Section>
        )}
        <Section title="States and colours">
          <States />
          <Looks />
        </Section>
        {comments.value.length > 0 && (
          <Section title="Notes">
            <p class="notes">{comments.value.slice(0, MOST_COMMENT_LINES).join("\n")}</p>
          </Section>
        )}
      </div>
    </aside>
  );
}

function Looks() {
  return (
    <div class="looks">
      <label>
        <input
          type="color"
          value={gapColor.value}
          onInput={(event) => (background.value = event.currentTarget.value)}
        />
        Background
      </label>
      {background.value && (
        <button type="button" class="link" onClick={() => (background.value = null)}>
          Automatic
        </button>
      )}
      <span class="gap">Gap</span>
      <Slider label="Gap between cells" min={0} max={MAX_GAP} value={gap.value} onInput={setter(gap)} />
    </div>
  );
}
