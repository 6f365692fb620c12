// Changes a Makefile's recipes as shell.

const RECIPE_LINE = /^(\t[@+\- ]*)((?:.*\\\n)*.*)/gm;
const EXPANSION = /\$(?:\$|\((?:[^()]|\([^()]*\))*\)|\{[^{}]*\}|.)/g;
const TOOL = /^\$[({](GO|CARGO|PYTHON|PYTEST|NODE|NPM|MVN|GRADLE|DOTNET|MAKE)[)}]/;
const STAND_IN = /PITWALL_MAKE_(\d+)_(?:TOOL\/[a-z]+)?/g;

/** `edit` gets each of the lines that are `wanted`, with a plain word for each thing that make fills in. */
export function withRecipesEdited(makefile: string, wanted: string[], edit: (line: string) => string): string {
  return makefile.replace(RECIPE_LINE, (whole, lead: string, line: string) => {
    const start = line.replace(/\n.*/s, '').replace(/\$[({]MAKE[)}]/g, 'make');
    // Another variable at the start may hold an `@`, or whole lines.
    if (!wanted.some((each) => each.trim() === start.trim()) || (/^\$(?!\$)/.test(line) && !TOOL.test(line)))
      return whole;
    const expansions: string[] = [];
    const shell = line.replace(EXPANSION, (text) => {
      const tool = TOOL.exec(text)?.[1]?.toLowerCase();
      return text === '$$' ? '$' : `PITWALL_MAKE_${expansions.push(text) - 1}_${tool ? `TOOL/${tool}` : ''}`;
    });
    const escaped = edit(shell).replaceAll('$', () => '$$');
    return lead + escaped.replace(STAND_IN, (_, at: string) => expansions[Number(at)] ?? '');
  });
}

/** A command of such a line, for people. */
export const asWritten = (command: string): string =>
  command.replace(STAND_IN, (word) => /TOOL\/(.*)/.exec(word)?.[1] ?? '$(…)');
