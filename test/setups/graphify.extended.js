// The real Graphify. .ci/run installs a pinned version.
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { findProgram } from '../../src/exec/find-program.ts';
import { serve } from '../harness/builtin/support.js';
import { card, makeProject, slot } from '../support/project.js';

const PROGRAM = findProgram('graphify');

beforeEach(({ skip }) => skip(!PROGRAM, 'Graphify is not on PATH. It comes with "uv tool install graphifyy".'));

const FILES = {
  'src/price.js': 'export function parsePrice(text) {\n  return Number(text);\n}\n',
  'src/cart.js':
    "import { parsePrice } from './price.js';\nexport function total(line) {\n  return parsePrice(line);\n}\n",
  'src/mail.js': 'export function sendMail() {}\n',
  'vendor/old.js':
    "import { parsePrice } from '../src/price.js';\nexport function oldTotal() {\n  return parsePrice('1');\n}\n",
  '.graphifyignore': 'vendor/\n',
};

function shop(options) {
  const cards = [card('S1', { targets: ['src/price.js', 'src/tax.js'] })];
  return makeProject({ cards, files: FILES, ...options, user: { graph: true, ...options.user } });
}

const graphOf = ({ assignment }) => /## Code graph\n.*?(?=\n## )/s.exec(assignment)?.[0];
const TAX =
  "import { parsePrice } from './price.js';\nexport function addTax(text) {\n  return parsePrice(text) * 1.2;\n}\n";

test.each(['', 'apps/shop'])(
  'in %j, workers get a fresh excerpt, can query, and nothing else is written',
  async (subfolder) => {
    const look = 'git status --porcelain --ignored >> "$SANDBOX/lane"';
    const project = shop({
      subfolder,
      script: {
        coder: {
          write: { 'src/tax.js': TAX },
          sh: `graphify affected parsePrice > "$SANDBOX/before"; graphify update .; ${look}`,
        },
        tester: { sh: 'graphify explain addTax > "$SANDBOX/after"; graphify query "parse price" >> "$SANDBOX/after"' },
      },
    });
    expect((await project.pitwall('doctor')).stdout).toMatch(/✓ code graph: Graphify [\d.]+ is in use/);
    const { exitCode, all } = await project.pitwall('run');
    expect(exitCode, all).toBe(0);
    expect(all.match(/S1 has a code graph from Graphify/g)).toHaveLength(1);

    const [coder, reviewer] = project.calls.map(graphOf);
    expect(coder).toContain('```\nsrc/price.js\n  defines parsePrice() L1\n  used by src/cart.js\n```');
    expect(reviewer).toContain('```\nsrc/tax.js\n  defines addTax() L2\n  uses src/price.js\nsrc/price.js\n');
    expect(project.noted('before').join()).toContain('total() [calls] src/cart.js:L3');
    expect(project.noted('after').join()).toContain('src/tax.js L2');
    expect([coder, reviewer, ...project.noted('before'), ...project.noted('after')].join()).not.toMatch(/vendor|mail/);

    expect(project.noted('lane').join()).not.toContain('graphify');
    expect(project.filesOf()).toEqual(['.pitwall/STEPS.md', 'src/tax.js'].map((path) => join(subfolder, path)));
    expect(project.git('status', '--porcelain', '--ignored')).toBe(`!! ${join(subfolder, '.pitwall/STATE.yaml')}`);
  },
);

test('what a step deletes or newly ignores leaves the graph', async () => {
  const project = shop({
    cards: [card('S1'), card('S2')],
    script: { 'S1:coder': { sh: 'rm src/mail.js; echo src/cart.js >> .graphifyignore', ref: '.graphifyignore' } },
  });
  expect((await project.pitwall('run')).exitCode).toBe(0);
  const [before, after] = project.calls.filter(({ role }) => role === 'coder').map(graphOf);
  expect(before).toMatch(/src\/cart.js.*sendMail/s);
  expect(after).toContain('```\nsrc/price.js\n  defines parsePrice() L1\n```');
});

test("builtin's read-only roles have it as a tool", async () => {
  const lane = { request: {} };
  const requests = await serve(lane, [
    {
      calls: [
        ['graph', { ask: 'affected', about: 'parsePrice' }],
        ['graph', { ask: 'explain', about: '--help' }],
      ],
    },
    { calls: [['submit', { verdict: 'pass', summary: 'Done.' }]] },
  ]);
  const project = shop({
    user: { providers: lane.request.providers },
    config: { models: { main: { primary: slot() }, reviewer: { primary: lane.request.slot } } },
    script: { coder: { write: { 'src/tax.js': TAX } } },
  });
  const { exitCode, all } = await project.pitwall('run');
  expect(exitCode, all).toBe(0);
  const [found, refused] = requests.at(-1).messages.slice(-2);
  expect(found.content).toContain('addTax() [calls] src/tax.js:L3');
  expect(refused.content).toContain('must not start with "-"');
});

test.each([
  ['is switched off', { graph: false }, 'not in use, as "graph" is false'],
  ['has too little time', { limits: { graph: '10ms' } }, 'is not in use. It did not finish in time'],
])('a step lands without it when it %s', async (_, config, said) => {
  const project = shop({ config, script: { coder: { write: { 'src/tax.js': TAX } } } });
  expect((await project.pitwall('run')).exitCode).toBe(0);
  expect(project.calls.map(graphOf)).toEqual([undefined, undefined, undefined]);
  expect((await project.pitwall('doctor')).stdout).toContain(said);
});
