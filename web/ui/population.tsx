import { useSignal } from "@preact/signals";
import { Download } from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import { savePopulation } from "../state/exports.ts";
import { palette } from "../state/work.ts";
import { samples, stateName, statesInUse } from "../state/world.ts";
import { Chart } from "./chart.tsx";

const REDRAW_MILLISECONDS = 200;
/** The points drawn, over all lines. The CSV holds every sample. */
const MOST_POINTS = 6000;

export function Population() {
  const shown = useSignal(samples.peek());
  useEffect(() => {
    const timer = setInterval(() => (shown.value = samples.peek()), REDRAW_MILLISECONDS);
    return () => clearInterval(timer);
  }, []);
  const states = Array.from({ length: Math.max(1, statesInUse.value - 1) }, (_, i) => i + 1);
  const data = useMemo(() => {
    const stride = Math.ceil((shown.value.length * Math.max(states.length, 6)) / MOST_POINTS);
    const kept = shown.value.filter((_, i, all) => i % stride === 0 || i === all.length - 1);
    const columns = states.map((state) => kept.map(({ counts }) => Number(counts[state] ?? 0)));
    return [kept.map(({ generation }) => Number(generation)), ...columns];
  }, [shown.value, states.length]);
  const lines = states.map((state) => ({ label: stateName(state), color: palette.value[state] }));
  return (
    <>
      {shown.value.length > 1 ? (
        <Chart label="The population of each state, by generation" lines={lines} data={data} height={132} />
      ) : (
        <p class="placeholder">Run the world to plot its population.</p>
      )}
      <button type="button" class="link corner" aria-label="Download CSV" onClick={savePopulation}>
        <Download />
        CSV
      </button>
    </>
  );
}
