// The programs that scripts start, seen through package managers and other launchers.
import { posix } from 'node:path';
import { orUndefined } from '../base/errors.ts';
import { quotedForShell } from '../base/text.ts';
import { commandsIn } from '../harness/shell-line.ts';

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
  return orUndefined(() => commandsIn(line)) ?? [];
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
