// Whether a piece of code looks like a shell command, whatever is said about it.

const RUNNERS = new Set([
  ...['npm', 'npx', 'pnpm', 'yarn', 'bun', 'bunx', 'node', 'deno', 'tsc', 'vitest', 'jest', 'eslint', 'biome'],
  ...['uv', 'uvx', 'pytest', 'python', 'python3', 'poetry', 'tox', 'nox', 'ruff', 'mypy', 'pyright', 'flake8'],
  ...['make', 'just', 'cargo', 'go', 'mvn', 'gradle', 'dotnet', 'swift', 'bundle', 'rake', 'bash', 'sh'],
  ...[
    'rspec',
    'rubocop',
    'phpunit',
    'composer',
    'ctest',
    'cmake',
    'bazel',
    'flutter',
    'shellcheck',
    'xcodebuild',
    'Rscript',
  ],
]);

const SCRIPT = /^(?:\.\.?\/|(?:\S*\/)?(?:\.?bin|scripts?)\/)(?:\S*\/)?[\w-]+$|\.(?:ba)?sh$/;
const PROGRAM = /^(?:[\w.-]*\/)*[a-z][\w.+-]*$/;
const KEYWORDS = /^(?:import|const|let|var|new|await|return|throw|def|class|fn|func|function|select|assert)$/;

/** It starts with a program that is known to run things, or with a script. */
export function looksRunnable(code: string): boolean {
  const [program = '', ...args] = wordsOf(code);
  const isOwn = program.startsWith('./') && (args.length > 0 || /\.(?:[cm]?js|py|rb|pl)$/.test(program));
  return RUNNERS.has(program) || SCRIPT.test(program) || isOwn;
}

/** It could be any program with its arguments, unlike `total()`, `a === b` or `GET /health`. */
export function looksLikeCommandLine(code: string): boolean {
  const [program = '', first] = wordsOf(code);
  if (looksRunnable(code) || /^\[ .* \]$/.test(code)) return true;
  return first !== undefined && PROGRAM.test(program) && !KEYWORDS.test(program) && !/^[=!<>+*({[]/.test(first);
}

/** One word such as `hadolint`, which may as well name a function. */
export const looksLikeProgram = (code: string): boolean => /^[a-z][a-z\d-]*$/.test(code);

/** `check.py`, which needs an interpreter or a path, or `run_checks`. A test's own name is for the Tester to find. */
export const mayBeScript = (code: string): boolean =>
  /^[\w/-]+\.(?:[cm]?[jt]s|py|rb|pl|ps1)$|^[a-z]+(?:_[a-z]+)+$/.test(code) && !/test(?!s(?:\.\w+)?$)|spec/.test(code);

/** It checks something, unlike `npm install` or `npm run dev`. */
export const looksLikeCheck = (code: string): boolean =>
  /test|spec|lint|check|verify|build|\b(?:tsc|jest|mypy|vet|clippy|tox|make$)/.test(code) &&
  !/ (?:install|add|i|get|remove) /.test(code);

/** `cli <file>` and `cli …` are there to be filled in. */
export const hasPlaceholder = (code: string): boolean => /<[\w -]{1,30}>|…| \.{3}(?: |$)/.test(code);

/** Without a prompt, the variables that it sets, or a first change of folder. */
const wordsOf = (code: string): string[] =>
  code
    .slice(0, 400)
    .replace(/^(?:\$ |\$(?=[a-z.]))?\(?(?:! )?(?:cd \S+ && )?(?:[A-Z_][A-Z\d_]*=\S* +)*/, '')
    .split(/ +/);
