// The manual's examples, put through the program's own readers.
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parserFor } from '../../src/cli/execute.ts';
import { commandTable } from '../../src/cli/table.ts';
import { loadConfig } from '../../src/config/load.ts';
import { HARNESS_NAMES } from '../../src/harness/registry.ts';
import { readDecisions } from '../../src/memory/decisions.ts';
import { parsePlan } from '../../src/memory/steps.ts';
import { readState } from '../../src/project/state-file.ts';
import { settingsWith } from '../config/support.js';
import { makeProject } from '../support/project.js';
import { blocksIn, commandsIn, PAGES, pathOf, SETTINGS_EXAMPLES, tokensOf } from './pages.js';

const table = commandTable();
const markdown = blocksIn('markdown');
const isRole = ({ text }) => text.startsWith('---');
const isDecision = ({ text }) => text.startsWith('## ADR-');

/** The command that the parser would run. */
async function parsed(argv) {
  let found;
  await parserFor(table, { out() {}, err() {} }, async ({ name }) => {
    found = name;
  })
    .parseAsync(argv, { from: 'user' })
    .catch((error) => {
      if (error.exitCode !== 0) throw error;
      found = argv[0];
    });
  return found;
}

test.each([...blocksIn('sh'), ...blocksIn('console')])('the commands at $at are accepted', async ({ text }) => {
  for (const argv of commandsIn(text).filter(({ length }) => length > 0)) expect(await parsed(argv)).toBe(argv[0]);
});

test("every command's examples are accepted, and all that commands/ exports is in the table", async () => {
  for (const { name, examples } of table)
    for (const example of examples) expect(await parsed(commandsIn(`pitwall ${example}`)[0]), example).toBe(name);
  const exported = [];
  for (const file of readdirSync(pathOf('src/cli/commands'))) {
    const names = Object.keys(await import(pathOf(`src/cli/commands/${file}`)));
    expect(names, file).not.toEqual([]);
    exported.push(...names);
  }
  expect(table.map(({ name }) => `${name}Command`).sort()).toEqual(exported.sort());
});

test('the commands and flags that the prose names exist', () => {
  const spans = PAGES.flatMap(tokensOf).filter(({ type }) => type === 'code_inline');
  const unknown = spans
    .flatMap(({ content }) => commandsIn(content))
    .filter(([name]) => /^[a-z]/.test(name ?? ''))
    .filter(([name, ...words]) => {
      const row = table.find((each) => each.name === name);
      const flags = ['--help', ...Object.keys(row?.flags ?? {}).map((flag) => flag.split(' ')[0])];
      return !row || words.some((word) => word.startsWith('--') && !flags.includes(word));
    });
  expect(unknown).toEqual([]);
});

test.each(SETTINGS_EXAMPLES)('the settings at $at load', ({ text }) => {
  const { memoryDir } = settingsWith({ user: text });
  expect(loadConfig(memoryDir, HARNESS_NAMES)).not.toEqual(settingsWith({}).load());
});

test.each(markdown.filter((block) => !isRole(block) && !isDecision(block)))('the card at $at is read', ({ text }) => {
  // One may depend on the step before it.
  const first = text.includes('## S1') ? '' : '\n## S1 — First\n\n**Depends on:** none\n';
  const { cards, warnings } = parsePlan(text + first, 'STEPS.md');
  expect(cards[0].title).toBe(/^## \S+ — (.*)/m.exec(text)[1]);
  expect(warnings).toEqual([]);
});

test.each(markdown.filter(isRole))('the role at $at loads', ({ text }) => {
  const { roles } = settingsWith({ files: { 'roles/example.md': text } }).load();
  expect(text).toContain(roles.get('example').contract);
});

test('the profile in roles.md uses the role above it', () => {
  const [[role], [profile]] = ['markdown', 'yaml'].map((language) => blocksIn(language, ['docs/roles.md']));
  const { profiles } = settingsWith({
    files: { 'roles/ledger.md': role.text, 'roles/profiles.yaml': profile.text },
  }).load();
  expect(profiles.get('money').map(({ role }) => role)).toContain('ledger');
});

test('the state and the decision in memory.md are read', () => {
  const [[state], [decision]] = ['yaml', 'markdown'].map((language) => blocksIn(language, ['docs/memory.md']));
  const project = settingsWith({ files: { 'STATE.yaml': state.text, 'DECISIONS.md': decision.text } });
  expect(readState(project).questions).toMatchObject([{ id: 'Q1' }]);
  expect(readDecisions(project)).toMatchObject([{ id: 'ADR-003', status: 'accepted' }]);
});

test('the first step of getting-started.md lands, by its own card and commands', async () => {
  const page = ['docs/getting-started.md'];
  const project = makeProject({
    steps: blocksIn('markdown', page)[0].text,
    script: { coder: { write: { 'hello.sh': 'echo "Hello, $1"\n' } }, tester: { ref: 'hello.sh' } },
  });
  const { text } = blocksIn('sh', page).find(({ text }) => text.includes('pitwall check'));
  for (const argv of commandsIn(text)) {
    const { exitCode, all } = await project.pitwall(...argv);
    expect(exitCode, all).toBe(0);
  }
  expect(project.filesOf()).toContain('hello.sh');
});
