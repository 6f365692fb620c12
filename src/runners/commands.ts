// The programs that scripts start, seen through package managers and other launchers.
import { posix } from 'node:path';
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import { orUndefined } from '../base/errors.ts';
import { quotedForShell } from '../base/text.ts';
import { parseCommands } from '../harness/shell-line.ts';

export interface StartedProgram {
  program: string;
  args: string[];
}

/** Each launcher, with the words that may stand between it and the program. A `!` marks one that has to. */
const LAUNCHERS = new Map(
  Object.entries({
    npx: '',
    pnpx: '',
    bunx: '',
    npm: '! exec x',
    pnpm: 'exec dlx',
    yarn: 'exec dlx run',
    bun: '! x run',
    c8: '',
    nyc: '',
    'cross-env': '',
    dotenv: '',
    'xvfb-run': '',
    uvx: '',
    uv: '! run tool',
    poetry: '! run',
    pipenv: '! run',
    pipx: '! run',
    pdm: '! run',
    hatch: '! run',
    rye: '! run',
    pixi: '! run',
    conda: '! run',
    coverage: '! run',
    bundle: '! exec',
    composer: '! exec',
    php: '',
    ruby: '',
    node: '',
  }),
);
const VALUED = new RegExp(
  '^(-[pCFdIen]|--(package|filter|dir|cwd|prefix|workspace|with|with-requirements|with-editable|python|group|extra|' +
    'project|directory|env-file|from|name|source|rcfile|omit|include|exclude|reporter|require|import|loader|' +
    'lines|branches|functions|statements))$',
);
const ALSO_VALUED: Record<string, RegExp> = { npm: /^-w$/, c8: /^-[rxo]$/, nyc: /^-[rx]$/, node: /^-r$/ };
const MAX_DEPTH = 4;

export const startedIn = (scripts: string[]): StartedProgram[] =>
  scripts.flatMap(commandsInScript).flatMap((words) => withLaunched(words, 0));

function commandsInScript(script: string): string[][] {
  // A Makefile's recipe may still have its `@`, and names its tools as `$(GO)`.
  const bare = script.replace(/^\t?[@+-]+(?=[\w$.])/gm, '');
  const line = bare.replace(/\$[({](GO|CARGO|PYTHON|PYTEST|NODE|MVN|GRADLE|DOTNET)[)}]/g, (_, tool) =>
    tool.toLowerCase(),
  );
  // It may be nested deeper than the parser's stack.
  return orUndefined(() => parseCommands(line)) ?? [];
}

function withLaunched([path, ...args]: string[], depth: number): StartedProgram[] {
  if (path === undefined) return [];
  const program = posix.basename(path).replace(/@[\w.^~-]+$|\.([cm]?js|phar)$/, '');
  const launched = depth < MAX_DEPTH ? launchedBy(program, args) : [];
  // Python's `-m` and wrappers such as `env` may follow a launcher.
  const inner = launched.length > 0 ? commandsInScript(quotedForShell(launched)) : [];
  return [{ program, args }, ...inner.flatMap((words) => withLaunched(words, depth + 1))];
}

function launchedBy(program: string, args: string[]): string[] {
  const verbs = LAUNCHERS.get(program)?.split(' ');
  if (!verbs || (program === 'node' && args.includes('--test'))) return [];
  const isValued = (option = '') => VALUED.test(option) || ALSO_VALUED[program]?.test(option);
  const at = args.findIndex(
    (arg, index) => !/^-|^\w+=/.test(arg) && !verbs.includes(arg) && !isValued(args[index - 1]),
  );
  if (at === -1 || (verbs[0] === '!' && !args.slice(0, at).some((arg) => verbs.includes(arg)))) return [];
  return args.slice(at).filter((arg) => program !== 'npm' || arg !== '--');
}

// What only the shell's syntax tells: where a command's output goes, and where its words stand.

interface PlacedCommand {
  node: Command;
  text: string;
  /** What takes its output on the way to the gate's log: a command's text, `>` or `$()`. */
  takers: string[];
}

/** Positions inside a substitution may not be those of the script. */
export const SUBSTITUTION = '$()';

export function placedIn(script: string): PlacedCommand[] {
  const found: PlacedCommand[] = [];
  const visit = (node: SyntaxNode, outer: string[]): void => {
    const takers = [...outer];
    if ((node.type === 'Command' || node.type === 'Redirected') && node.redirects.some(diverts)) takers.push('>');
    if (node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution') takers.push(SUBSTITUTION);
    if (node.type === 'Command' && node.name) found.push({ node, text: sourceText(node), takers });
    const stages: readonly SyntaxNode[] = node.type === 'Pipeline' ? node.commands : [];
    forEachChild(node, (child) => {
      const later = stages.slice(stages.indexOf(child) + 1).map(sourceText);
      visit(child, [...takers, ...later.filter((text) => !/^(cat|tee)\b/.test(text))]);
    });
  };
  // It may be nested deeper than the parser's stack.
  orUndefined(() => visit(parse(script), []));
  return found;
}

const sourceText = (node: SyntaxNode): string =>
  node.type === 'Command' ? [node.name, ...node.args].map((word) => word?.text).join(' ') : node.type;

const diverts = (redirect: Redirection): boolean =>
  redirect.type === 'Redirect' &&
  /^&?>[>|]?$/.test(redirect.operator) &&
  !(redirect.descriptor?.type === 'FileDescriptor' && redirect.descriptor.value === 2);
