import { expect, test } from 'vitest';
import { answer, assignmentOf, kindsOf, proposedCard, proposing, reporting } from '../errands/support.js';
import { run } from '../loop/stories.js';
import { card, makeProject, slot } from '../support/project.js';

const STEPS = '.pitwall/STEPS.md';
const dropping = card('S1', { title: 'Drop the users table', todo: ['Drop users'] });
const noting = card('S1', { title: 'Write a note', todo: ['Write note.txt'] });
const stuck = { write: { 'drop.sql': 'DROP TABLE users;' }, result: { verdict: 'block', question: 'Really?' } };

test.each(['skipped', 'in progress'])(
  'a new card under the ID of one that is %s inherits nothing, and nothing is lost',
  async (how) => {
    const project = makeProject({
      cards: [dropping],
      script: { coder: [stuck, {}], researcher: reporting('USERS ARE UNUSED') },
    });
    await run(project, 3);
    await project.pitwall('ask', 'researcher', 'Is it used?', '--step', 'S1');
    await answer(project, how === 'skipped' ? 'skip' : 'retry');
    if (how === 'skipped') await run(project);
    project.write({ [STEPS]: noting });

    const [, name] = /pitwall restore (\S+)`/.exec(await run(project));
    expect(project.has('drop.sql')).toBe(false);
    expect(assignmentOf(project, 'coder')).not.toMatch(/UNUSED|Really|Earlier/);
    await project.pitwall('restore', name, '--branch', 'rescued');
    expect(project.git('show', 'rescued:drop.sql')).toBe('DROP TABLE users;');
  },
);

test('a parked card that is only reworded gets its work back', async () => {
  const project = makeProject({ cards: [dropping], script: { coder: [stuck, {}] } });
  await run(project, 3);
  await answer(project, 'park');
  await run(project, 3);
  project.edit(STEPS, 'Drop the users table', 'Drop the old users table');
  project.edit(STEPS, 'Drop users', 'Drop users, if it exists');
  await project.pitwall('reopen', 'S1');
  await run(project);

  expect(project.has('drop.sql')).toBe(true);
});

test('`add` gives no ID that a decision still names', async () => {
  const project = makeProject({ cards: [card('S1'), card('S2')] });
  await project.pitwall('skip', 'S2');
  project.write({ [STEPS]: card('S1') });

  expect((await project.pitwall('add', 'Another')).stdout).toContain('Added S3');
});

test('with no plan in git, a rewind leaves an earlier plan’s step of that ID alone', async () => {
  const script = { coder: [{ write: { cart: '' } }, { write: { total: '' } }] };
  const project = makeProject({
    cards: [card('S1', { title: 'Add the cart' })],
    config: { commitMemory: false },
    script,
  });
  project.sh(
    'git rm -rq --cached .pitwall && echo .pitwall/ > .gitignore && git add .gitignore && git commit -qm Ignore',
  );
  await run(project);
  project.write({ [STEPS]: card('S1', { title: 'Add the cart total' }) });
  await run(project);
  await project.pitwall('rewind', 'S1');

  expect([project.has('cart'), project.has('total')]).toEqual([true, false]);
});

function withCouncil(script) {
  const models = { main: { primary: slot() }, coder: { team: ['ada', 'bo'].map(slot), primary: slot() } };
  const sittings = {
    vote: { result: { debate: true } },
    draft: reporting('Use SQLite.'),
    critique: { result: { best: 'A' } },
  };
  return makeProject({
    config: { models, debate: ['Storage'] },
    script: { ...sittings, combine: reporting('Both.'), ...script },
  });
}

test('a full stop on the card does not repeat a council, and a replaced member is not launched', async () => {
  const project = withCouncil({
    'bo:vote': { result: { debate: true }, waitFor: 'vote' },
    combine: { ...reporting('Both.'), waitFor: 'go' },
  });
  await project.pitwall('run', '--detach');
  await project.reached('vote');
  project.edit('.pitwall/config.yaml', 'model: bo', 'model: cy');
  project.release('vote');
  await project.reached('go');
  project.edit(STEPS, 'Do it', 'Do it.');
  project.release('go');
  await run(project);

  const sat = project.calls.filter(({ sitting }) => sitting).map(({ model, sitting }) => `${model} ${sitting}`);
  expect(sat.filter((each) => each.startsWith('bo'))).toEqual(['bo vote']);
  expect(sat.filter((each) => each.startsWith('ada'))).toEqual([
    'ada vote',
    'ada draft',
    'ada critique',
    'ada combine',
  ]);
});

test('a council’s decision falls with its rewound step', async () => {
  const project = withCouncil();
  await run(project);
  await project.pitwall('rewind', 'S1');

  expect(project.read('.pitwall/DECISIONS.md')).toMatch(
    /Coder's council.*\n\n\*\*Status:\*\* withdrawn, as S1 was rewound/,
  );
});

test('a card that is added while the Architect works keeps its ID, and the proposal moves on with no new run', async () => {
  const architect = { ...proposing([proposedCard('S1'), proposedCard('S2', { dependsOn: ['S1'] })]), waitFor: 'go' };
  const project = makeProject({ cards: [], script: { architect } });
  await project.pitwall('plan', 'A shop', '--detach');
  await project.reached('go');
  await project.pitwall('add', 'Fix the footer');
  project.release('go');
  await project.pitwall('plan');
  await answer(project, 'approve');

  const { cards } = JSON.parse((await project.pitwall('check', '--json')).stdout);
  expect(cards).toMatchObject([
    { id: 'S1', title: 'Fix the footer' },
    { id: 'S3', title: 'Build S1' },
    { id: 'S2', dependsOn: ['S3'] },
  ]);
  expect(project.roles).toEqual(['architect']);
});

test('a proposal does not overwrite an edit that came after it, and keeps the notes of a card that it rewrites', async () => {
  const project = makeProject({ script: { architect: proposing([proposedCard('S1')]) } });
  await project.pitwall('plan', 'Plan it again');
  await project.pitwall('note', 'S1', 'No floats.');
  expect((await answer(project, 'approve')).all).toContain('S1 has changed in STEPS.md since');

  await answer(project, 'revise', 'Look again.');
  await answer(project, 'approve');
  expect(project.read(STEPS)).toMatch(/Build S1.*> No floats\./s);
});

test('a step that has landed on another branch is built again only on the user’s word', async () => {
  const project = makeProject();
  project.git('branch', 'hotfix');
  await run(project);
  project.git('switch', '--quiet', 'hotfix');

  expect(await run(project, 3)).toContain('S1 has landed on main');
  expect([kindsOf(project), project.calls.length]).toEqual([['built-elsewhere'], 3]);
  await answer(project, 'continue');
  await run(project);
  expect(project.landed()).toEqual(['Step S1']);
});

test('two branches that each add and land a card are merged, and each card keeps its own commit', async () => {
  const project = makeProject({ script: { 'S2:coder': [{ write: { left: '' } }, { write: { right: '' } }] } });
  await run(project);
  project.git('branch', 'right');
  for (const side of ['left', 'right']) {
    if (side === 'right') project.git('switch', '--quiet', 'right');
    await project.pitwall('add', `Make ${side}`);
    await project.pitwall('decide', `Go ${side}`, 'It is better.');
    await run(project);
  }
  project.sh('git switch -q main && ! git merge right');

  expect((await project.pitwall('check')).all).toContain('pitwall check --renumber');
  expect((await project.pitwall('check', '--renumber')).stdout).toMatch(
    /S2 — Make right is now S3.*3 cards, 3 decisions, 0 warnings/s,
  );
  project.sh('git add .pitwall && git commit -qm Merge');
  await project.pitwall('rewind', 'S3');
  expect([project.has('left'), project.has('right')]).toEqual([true, false]);
  await project.pitwall('rewind', 'S2');
  expect(project.has('left')).toBe(false);
});
