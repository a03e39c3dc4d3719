import { diagramOfReader } from "./diagram.ts";
import { isRandom, nextState } from "./evaluate.ts";
import type { Law, Rule } from "./rule.ts";

const FROZEN = -1;

/** The same rule with more states, in which the new ones act as `nextState` says. Kernels need know nothing of them. */
export function withForeignStates(rule: Rule, states: number): Rule {
  if (states === rule.states) return rule;
  const widen = (law: Law): Law => {
    if (law.kind !== "diagram") {
      const guard = law.kind === "function" ? law.guard : undefined;
      return { kind: "function", random: isRandom(rule), guard, next: (...cell) => nextState(rule, law, ...cell) };
    }
    const read = (node: number, state: number, layer: number): number =>
      node === FROZEN || state >= rule.states ? FROZEN : law.layers[layer][node * rule.states + state];
    const finish = (node: number, state: number): number => {
      const outcome = read(node, state, rule.neighbors.length);
      return outcome === FROZEN ? state : outcome;
    };
    return diagramOfReader(states, rule.neighbors.length, { start: 0, read, finish }, law.tosses);
  };
  return { ...rule, states, phases: rule.phases.map(widen) };
}
