import { expect, test } from 'vitest';
import { renderCard } from '../../src/memory/cards/render-card.ts';
import { parsePlan } from '../../src/memory/steps.ts';

const parse = (text) => parsePlan(text, '/p/STEPS.md');
const gate = (text) => `### Objective gates\n- [ ] ${text}`;

const PLAIN = [
  ...['must pass', 'should succeed.', '**must** still pass', 'exits with code 0', 'has to be green', '(exit code 0)'],
  ...['must exit 0', 'runs without errors', 'completes successfully', '→ exit 0', 'must pass on Node 20'],
  ...['reports no errors', 'does not fail', 'returns exit code 0'],
].map((words) => [`\`sh check.sh\` ${words}`, ['sh check.sh']]);

const COMMANDS = [
  ...PLAIN,
  ['`mix test` must pass', ['mix test']],
  ['`hadolint` must pass', ['hadolint']],
  ['`CI=1 vendor/bin/pest` should pass', ['CI=1 vendor/bin/pest']],
  ['`cd web && zig build` must succeed', ['cd web && zig build']],
  ['`test -f out.txt` must succeed', ['test -f out.txt']],
  ['`make a` and `make b` pass', ['make a', 'make b']],
  ['Both `make a` and `make b` passes', ['make a', 'make b']],
  ['`tsc`, `stack test`, and `hlint` all pass', ['tsc', 'stack test', 'hlint']],
  ['`! grep -q TODO a.txt` must succeed', ['! grep -q TODO a.txt']],
  ['Run the tests with `npm test`', ['npm test']],
  ['Run `npm test`', ['npm test']],
  ['Run `dune test` and make sure it passes.', ['dune test']],
  ['Run `make a` and `make b`', ['make a', 'make b']],
  ['All tests pass (`go test ./...`)', ['go test ./...']],
  ['These pass:\n  - `npm test`\n  - `npm run lint`', ['npm test', 'npm run lint']],
];

const PROSE = [
  '`parsePrice()` should succeed on "$1"',
  '`total` must pass the currency on',
  '`login` should succeed with a valid password',
  '`GET /health` must succeed',
  '`test_total` must pass',
  'The tests in `test/unit` must pass',
  '`total` returns 0',
  '`status` should be green',
  '`npm test -- cart` covers the total',
  '`node cli.js none` returns 0 results',
  '`node cli.js bad` exits with code 2',
  '`git status` is clean',
  'The README says to run `npm install`',
  'The README mentions `npm test` and `npm run build`.',
  'Never run `npm publish`',
  'Run `node cli.js` and see the total',
  'Settings come from: `./config.json`',
  'make sure that the import succeeds',
  'bundle shrinks',
];

const DOUBTFUL = [
  '`npm run lint` is clean',
  '`golangci-lint run` gives no warnings',
  '`npm test` pases',
  '`node cli.js <file>` must succeed',
  '`check.py` must pass',
  '`check.sh` should exit 0',
  'No errors from `npm run lint`',
  '`npm test` must pass, and so must `npm run lint`',
  'Either `make a` or `make b` must pass',
  'After `npm ci`, `npm test` passes',
  'Lint: `npm run lint`',
  '`mix test` — the unit tests',
  'Run `npm test` before the release',
  'sh check.sh must pass',
  'pytest -q tests/',
  '`$npm test` for the cart',
  '`mix test must pass',
];

test.each([...COMMANDS, ...PROSE.map((text) => [text, []])])('the gate %j runs %j', (text, commands) => {
  expect(parse(`## S1 — A\n${gate(text)}`)).toMatchObject({
    cards: [{ items: [{ commands }], unread: [] }],
    warnings: [],
  });
});

// The marked line is the one that holds it.
test.each([
  ...DOUBTFUL.map((text) => gate(`${text} ←`)),
  '**Status:** blocked ←',
  'Status: wontfix ←',
  '**Status:** open\n**Status:** parked ←',
  '**Stauts:** skipped ←',
  '> **Status:** parked ←',
  '**Risk:** low | **Profile:** quick | **Status:** parked ←',
  '- [ ] `mix test` must pass ←',
  '- [ ] Make sure `npm test` passes ←',
  '### Tests\n- [ ] `npm test` ←',
  '**Test:** `npm test` ←',
  '### Judgment gates\n- [ ] `npm test` passes ←',
  '### Judgment gates\nNo floats. ←',
  '### Objectve gates ←\n- It works',
  '### Gtes ←\n- [ ] It works',
  '### Success criteria ←\n\n- It works',
  `${gate('It works')}\n\`\`\`sh ←\nmix test\n\`\`\``,
  `${gate('It works')}\n\n| [ ] | It is fast | ←`,
  gate('It works - [ ] It is fast ←'),
  '> - [ ] `npm test` passes ←',
  '[S1.O1] It works ←',
  `\`\`\`js ←\n${gate('It works')}`,
  `\`\`\`js ←\n${gate('It works')}\n\`\`\`js\ncode\n\`\`\``,
  `\`\`\`\n${gate('It works')}\n\`\`\`\ncode\n\`\`\` ←`,
  `<!-- later ←\n${gate('It works')}`,
  `<!-- later ←\n${gate('`make` <!-- slow -->')}`,
  '## Tests\n- `npm test` must pass ←',
  '## Quality gates ←\n- It works',
  `## Notes\nSome.\n${gate('It works').replace('\n', ' ←\n')}`,
  '## S2 — B\n## Notes\n- [ ] [S1.O1] It works ←',
])('%j holds its card, and no other', (text) => {
  const plan = `## S0 — Before\n## S1 — A\n${text}`;
  const line = plan.split('\n').findIndex((each) => each.endsWith('←')) + 1;
  const { cards, warnings } = parse(plan.replace(' ←', ''));
  const held = cards.flatMap(({ id, unread }) => unread.map((problem) => [id, problem.line]));
  expect(held).toEqual([['S1', line]]);
  expect(warnings).toContain(cards[1].unread[0]);
});

test.each([
  '**Goal:** `npm test` passes again.',
  'Today `npm test` passes, but slowly.',
  'Start it with:\n\n`npm run dev`',
  '- [ ] Run `npm install zod`',
  '- [ ] `npm install vitest`',
  '- [ ] Fix the parser so that `npm test` passes',
  `- [ ] \`npm test\` passes\n${gate('`npm test`')}`,
  'Rates: 5% and 19%',
  '**Stats:** three a day',
  '**Risk:** spicy',
  '| Feature | [x] |',
  `${gate('It prints:')}\n\`\`\`text\nTotal: 3\n\`\`\``,
  `${gate('It works')}\n<!-- - [ ] \`make old\` -->`,
  '```js\nleft open',
  '## Backlog\n- [ ] Work',
  '## Notes\n- `npm test` passes on main',
  `## Step 2: Pay\n${gate('`make`')}`,
])('%j holds nothing', (text) => {
  expect(parse(`## S1 — A\n${text}`).cards[0].unread).toEqual([]);
});

test('the warning gives both ways out, and each frees the card', () => {
  const unreadOf = (text) => parse(`## S1 — A\n${gate(text)}`).cards[0].unread;
  expect(unreadOf('`npm run lint` is clean')[0].cause).toMatch(/`\$ npm run lint`.*plain words/);
  expect([...unreadOf('`$ npm run lint` is clean'), ...unreadOf('The linter finds nothing')]).toEqual([]);
});

test('a card that did not change is freed when the gates below it are fixed', () => {
  expect(parse('## S1 — A\n## Tests\n- [ ] `npm test`').cards[0].unread).toHaveLength(1);
  expect(parse('## S1 — A\n## Tests\nBy hand.').cards[0].unread).toEqual([]);
});

test.each([...COMMANDS.map(([text]) => text), ...DOUBTFUL, 'Status: blocked', 'Test: `npm test`'])(
  'a card written from the words %j is not held, and runs nothing',
  (text) => {
    const items = ['do', 'objective', 'judgment'].map((kind) => ({ kind, text, ticked: false }));
    const lines = renderCard({ id: 'S1', title: text, goal: text, notes: text, status: 'open', dependsOn: [], items });
    const { cards, warnings } = parse(lines.join('\n'));
    expect(warnings).toEqual([]);
    expect(cards[0].items.flatMap(({ commands }) => commands)).toEqual([]);
  },
);

test('curly quotes in a command hold the card, unless they are text inside straight ones', () => {
  const unreadIn = (command) => parse(`## S1 — A\n${gate(`\`$ ${command}\``)}`).cards[0].unread;
  expect(unreadIn('! grep “TODO” a.txt')).toMatchObject([{ cause: expect.stringContaining('curly quotes') }]);
  expect(unreadIn('grep "say “hi”" a.txt')).toEqual([]);
});
