// A real repository in a temporary folder, with an empty home, driven through the built program.

import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { execa, execaSync } from 'execa';
import { onTestFinished } from 'vitest';
import { parse, stringify } from 'yaml';
import { readIfThere } from '../../src/base/files/files.ts';
import { endMarked } from '../../src/exec/processes.ts';
import { recordTrust, trustFolder } from '../../src/trust/record.ts';

export const PITWALL = fileURLToPath(new URL('../../dist/pitwall.js', import.meta.url));
const WORKER = fileURLToPath(new URL('worker.js', import.meta.url));

export function card(
  id,
  { title = `Step ${id}`, fields = {}, targets = [], todo = ['Do it'], gates = [], judgments = [] } = {},
) {
  const list = (heading, letter, items) =>
    items.length > 0 ? [heading, ...items.map((text, at) => `- [ ] [${id}.${letter}${at + 1}] ${text}`), ''] : [];
  return [
    `## ${id} — ${title}`,
    '',
    ...Object.entries(fields).map(([name, value]) => `**${name}:** ${value}`),
    ...(targets.length > 0 ? ['**Target files:**', ...targets.map((target) => `- ${target}`)] : []),
    '',
    ...list('**Do:**', 'D', todo),
    ...list('### Objective gates', 'O', gates),
    ...list('### Judgment gates', 'J', judgments),
  ].join('\n');
}

export const slot = (model = 'primary') => ({ harness: 'scripted', model });

export async function until(condition, what = condition) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(25)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

export function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}

/**
 * `script` tells the workers what to do (see worker.js); by default the Coder writes `src/ID.txt` and all pass.
 * `files` are committed, by their path in the project; `subfolder` puts the project below the repository's top.
 * Commands, gates and workers find the test's own scratch folder in `$SANDBOX`.
 */
export function makeProject({
  cards = [card('S1')],
  steps,
  config = {},
  user = {},
  files = {},
  script = {},
  env = {},
  name = 'shop',
  subfolder = '',
  trusted = true,
} = {}) {
  const sandbox = realpathSync(mkdtempSync(join(tmpdir(), 'pitwall-test-')));
  const project = new TestProject(sandbox, join(sandbox, name), subfolder, env);
  onTestFinished(() => project.remove());
  const harnesses = { scripted: { command: [process.execPath, WORKER, sandbox, '{model}'] } };
  writeFiles(sandbox, {
    'calls.jsonl': '',
    'home/.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n',
    'home/.config/pitwall/config.yaml': stringify({
      graph: false,
      ...user,
      harnesses: { ...harnesses, ...user.harnesses },
    }),
  });
  project.script(script);
  project.write({
    'README.md': '# Shop\n',
    '.pitwall/.gitignore': 'STATE.yaml\n',
    '.pitwall/STEPS.md': steps ?? `# Plan\n\n${cards.join('\n')}`,
    '.pitwall/DECISIONS.md': '# Decisions\n',
    '.pitwall/config.yaml': stringify({ version: 1, models: { main: { primary: slot() } }, ...config }),
    ...files,
  });
  execaSync('sh', ['-c', 'git init -q && git add -A && git commit -qm "Start"'], {
    ...project.options,
    cwd: project.root,
  });
  if (trusted) project.trust();
  return project;
}

class TestProject {
  constructor(sandbox, root, subfolder, env) {
    Object.assign(this, { sandbox, root, subfolder });
    const own = { HOME: join(sandbox, 'home'), SANDBOX: sandbox, GIT_CONFIG_NOSYSTEM: '1', PITWALL_SANDBOX: 'off' };
    this.env = { PATH: process.env.PATH, LANG: 'C.UTF-8', ...own, ...env };
  }

  get dir() {
    return join(this.root, this.subfolder);
  }

  get options() {
    return { cwd: this.dir, env: this.env, extendEnv: false };
  }

  /** As `pitwall trust --yes` does, without a process. A linked worktree has to name its `commonDir`. */
  trust({ subfolder = this.subfolder, commonDir = join(this.root, '.git') } = {}) {
    const settings = join(this.env.XDG_CONFIG_HOME || join(this.env.HOME, '.config'), 'pitwall/config.yaml');
    recordTrust({ root: this.root, prefix: subfolder && `${subfolder}/`, commonDir }, trustFolder(settings));
  }

  /** Gives execa's process: await it for `exitCode`, `stdout`, `stderr` and `all`. */
  pitwall(...args) {
    return execa(process.execPath, [PITWALL, ...args], { ...this.options, reject: false, all: true, stdin: 'ignore' });
  }

  async status() {
    const { stdout, all } = await this.pitwall('status', '--json');
    if (!stdout) throw new Error(all);
    return JSON.parse(stdout);
  }

  git(...args) {
    return execaSync('git', args, this.options).stdout;
  }

  sh(command) {
    return execaSync('sh', ['-ec', command], this.options).stdout;
  }

  write(files) {
    writeFiles(this.dir, files);
  }

  read(path) {
    return readFileSync(join(this.dir, path), 'utf8');
  }

  has(path) {
    return existsSync(join(this.dir, path));
  }

  edit(path, from, to) {
    this.write({ [path]: this.read(path).replace(from, to) });
  }

  script(script) {
    writeFileSync(join(this.sandbox, 'script.json'), JSON.stringify(script));
  }

  /** Waits for a worker whose turn has `waitFor: name`; `release` lets it go on. */
  reached(name) {
    return until(() => existsSync(join(this.sandbox, `${name}.reached`)), `a worker to reach ${name}`);
  }

  release(name) {
    writeFileSync(join(this.sandbox, name), '');
  }

  /** The lines that gates or workers have appended to a file in `$SANDBOX`. */
  noted(name) {
    const path = join(this.sandbox, name);
    return existsSync(path) ? readFileSync(path, 'utf8').split('\n').filter(Boolean) : [];
  }

  /** The same for lines of JSON, less one that is still being written. */
  notedJson(name) {
    const lines = (readIfThere(join(this.sandbox, name)) ?? '').split('\n');
    return lines.slice(0, -1).map((line) => JSON.parse(line));
  }

  /** Every worker that has started, in order. */
  get calls() {
    return this.notedJson('calls.jsonl');
  }

  get roles() {
    return this.calls.map(({ role }) => role);
  }

  /** STATE.yaml as it is on disk. */
  get state() {
    return (this.has('.pitwall/STATE.yaml') && parse(this.read('.pitwall/STATE.yaml'))) || {};
  }

  get questions() {
    return this.state.questions ?? [];
  }

  /** The subjects of the commits since the first, oldest first. */
  landed(branch = 'HEAD') {
    return this.git('log', '--reverse', '--format=%s', branch).split('\n').slice(1);
  }

  filesOf(commit = 'HEAD') {
    return this.git('-c', 'core.quotePath=false', 'show', '--name-only', '--format=', commit)
      .split('\n')
      .filter(Boolean);
  }

  get evidenceDir() {
    const folder = join(this.env.HOME, '.local/state/pitwall');
    return join(
      folder,
      readdirSync(folder).find((name) => /-[0-9a-f]{10}$/.test(name)),
    );
  }

  /** The top of a lane's files. */
  lane(name = '1') {
    return join(this.env.HOME, 'pitwall-lanes', basename(this.evidenceDir), name, basename(this.root));
  }

  /** The process that holds the lock, alive or not. */
  get enginePid() {
    const folder = join(this.git('rev-parse', '--path-format=absolute', '--git-common-dir'), 'pitwall');
    const locks = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.lock')) : [];
    const [holder] = locks.flatMap((lock) => readdirSync(join(folder, lock)));
    return holder && Number.parseInt(holder, 10);
  }

  /** Everything that this test started has `$SANDBOX` in its environment. */
  endProcesses() {
    return endMarked('SANDBOX', (value) => value === this.sandbox);
  }

  async remove() {
    await this.endProcesses();
    rmSync(this.sandbox, { recursive: true, force: true, maxRetries: 3 });
  }
}
