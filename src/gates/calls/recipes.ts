import { recipesIn } from '../../verify/gate-reach.ts';

/** What `make` would run with these arguments. */
export function recipeLines(makefile: string, args: string[]): string[] {
  const rules = [...makefile.matchAll(/^(\w[^:=\n]*):(?!=)(.*)((?:\n(?:[\t#].*|$))*)/gm)].map(
    ([, names = '', needs = '', body = '']) => ({
      names: names.trim().split(/\s+/),
      needs: needs.trim().split(/\s+/),
      lines: recipesIn(body),
    }),
  );
  const made = new Set<unknown>();
  const linesFor = (target: string): string[] =>
    rules
      .filter((rule) => rule.names.includes(target) && !made.has(rule) && made.add(rule))
      .flatMap(({ needs, lines }) => [...needs.flatMap(linesFor), ...lines]);
  const targets = args.filter((word) => rules.some(({ names }) => names.includes(word)));
  return (targets.length > 0 ? targets : (rules[0]?.names.slice(0, 1) ?? [])).flatMap(linesFor);
}
