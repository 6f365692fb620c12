// One plan, with a red gate and a revise, run by engines that keep being killed.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { card, makeProject, PITWALL } from '../support/project.js';
import { isGit, killAll, noProcessLeft } from './processes.js';
import { journalOf } from './stories.js';

const ENGINE = join(PITWALL, '../engine.js');
const here = (name) => fileURLToPath(new URL(name, import.meta.url));

export const TURNS = [
  'S1.coder.wrong',
  'S1.coder.messy',
  'S1.reviewer.revise',
  'S1.coder.tidy',
  'S1.reviewer',
  'S1.tester',
  'S2.coder',
  'S2.reviewer',
  'S2.tester',
];

/** Who dies with the engine. */
export const VICTIMS = {
  nobody: async () => {},
  git: (project) => killAll(project, isGit),
  everybody: async (project) => {
    await killAll(project);
    appendFileSync(join(project.sandbox, 'turns'), 'killed\n');
  },
};

export function makeOrdeal() {
  const project = makeProject({
    cards: [card('S1', { judgments: ['It is tidy'] }), card('S2')],
    config: { setup: 'mkdir -p cache && echo warm > cache/file', gates: ['sh check.sh'] },
    user: { harnesses: { scripted: { command: ['sh', here('worker.sh')] } } },
    files: {
      '.gitignore': 'cache/\n.env\n',
      'check.sh':
        'test -f cache/file || exit\n! grep wrong src/price.txt || { echo "FAIL: no price in it"; exit 1; }\n',
      'src/price.txt': 'none\n',
      'src/old.txt': 'old\n',
      'notes.txt': 'committed\n',
    },
  });
  project.write({ '.git/hooks/pre-commit': '#!/bin/sh\ntest -f cache/file\n', 'notes.txt': 'staged\n' });
  project.git('add', 'notes.txt');
  project.write({ 'notes.txt': 'unstaged\n', 'draft.txt': 'untracked\n', '.env': 'ignored\n' });
  return project;
}

/**
 * Starts engines until one ends by itself, and gives the number of kills. `killAt` is for kill-points.js;
 * `lifetime()` gives the milliseconds that an engine has once it is serving; `victims()` names one of VICTIMS.
 */
export async function endure(project, { killAt, lifetime, victims = () => 'nobody' } = {}) {
  for (let kills = 0; ; kills++) {
    const preload = killAt ? ['--import', here('kill-points.js')] : [];
    const engine = spawn(process.execPath, [...preload, ENGINE, project.dir], {
      env: { ...project.env, KILL_AT: killAt },
    });
    const [ended, complaint] = [once(engine, 'exit'), text(engine.stderr)];
    let timer;
    engine.stdin.end();
    if (lifetime) engine.stdout.once('data', () => (timer = setTimeout(() => engine.kill('SIGKILL'), lifetime())));
    const [code, signal] = await ended;
    clearTimeout(timer);
    if (!signal) {
      expect(code, await complaint).toBe(0);
      return kills;
    }
    await VICTIMS[victims()](project);
  }
}

/** All that must be the same however often the engine died. */
export async function outcomeOf(project) {
  await noProcessLeft(project);
  const files = readdirSync(project.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(project.root.length + 1));
  const inCheckout = files.filter((path) => !path.startsWith('.git/') && path !== '.pitwall/STATE.yaml');
  const { jobs = [], questions = [] } = project.state;
  return {
    questions,
    jobs,
    commits: project.git('log', '--format=%T %an%n%B'),
    index: project.git('ls-files', '--stage'),
    status: project.git('status', '--porcelain'),
    checkout: Object.fromEntries(inCheckout.map((path) => [path, project.read(path)])),
    litter: files.filter((path) => /^\.git\/(?!worktrees\/|objects\/).*(\.lock$|pitwall(?!\/.*\/S\d))/.test(path)),
    worktrees: project.git('worktree', 'list').split('\n').length,
    fsck: project.git('fsck', '--no-dangling'),
  };
}

export async function expectUnharmed(project, unbroken) {
  const diedAt = project.noted('died-at').slice(-3).join('\n');
  expect(await outcomeOf(project), `${diedAt}\n${lastWordsOf(project)}`).toEqual(unbroken);

  const [started, ended] = [[], []];
  let running;
  for (const [what, turn] of project.noted('turns').map((line) => line.split(' '))) {
    if (what === 'start') {
      expect(running, `${turn} started beside another worker`).toBeUndefined();
      expect(ended, `${turn} was paid for again`).not.toContain(turn);
      started.push(turn);
    }
    if (what === 'end') ended.push(turn);
    running = what === 'start' ? turn : undefined;
  }
  expect([...new Set(started)]).toEqual(TURNS);
}

const lastWordsOf = (project) => journalOf(project).slice(-12).join('\n');

/** The outcome of a run in which nothing dies. */
export async function unbrokenOutcome() {
  const project = makeOrdeal();
  await endure(project);
  const outcome = await outcomeOf(project);
  expect(project.landed(), lastWordsOf(project)).toEqual(['Step S1', 'Step S2']);
  expect(project.noted('turns').filter((line) => line.startsWith('end'))).toEqual(TURNS.map((turn) => `end ${turn}`));
  expect(outcome).toMatchObject({
    questions: [],
    jobs: [],
    litter: [],
    status: 'MM notes.txt\n?? draft.txt',
    checkout: { 'notes.txt': 'unstaged\n', 'draft.txt': 'untracked\n', '.env': 'ignored\n', 'src/price.txt': 'tidy\n' },
  });
  return outcome;
}

/** Numbers in [0, 1), the same for the same seed. */
export function randomFrom(seed) {
  let count = 0;
  return () => createHash('sha256').update(`${seed} ${count++}`).digest().readUInt32BE() / 2 ** 32;
}

export const anyVictims = (random) => () => Object.keys(VICTIMS)[Math.floor(random() * 3)];
