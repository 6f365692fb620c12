import { describe, expect, test } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { SAVED_AS } from '../memory/support.js';
import { CHECKLIST, KIRO, prd, RALPH, SPEC_KIT, story, TASKS, tagged } from './sources.js';
import { outlineOf, planFrom, projectWith, STEPS, textsOf } from './support.js';

describe('spec-kit', () => {
  test('a phase has its tasks, its goal, and its test as a gate that runs nothing', () => {
    const { cards } = planFrom('tasks.md', SPEC_KIT);

    expect(cards[1].items.map(({ kind, ticked, text, commands }) => [kind, ticked, text, commands])).toEqual([
      ['do', true, 'T003 [P] [US1] Cover fractions in test/scale.js', []],
      ['do', false, 'T004 [US1] Ship it with “$ deploy --now”', []],
      ['objective', false, 'Confirm: “make check” passes', []],
    ]);
    expect(cards[1].text).toMatch(/\*\*Goal:\*\* Double a recipe and halve it\..*Scaling works alone/s);
  });

  test.each([
    ['numbered below another', '## Phase 3.1: One\n- [ ] T001 a\n## Phase 3.2: Two\n- [ ] T002 b', ['One', 'Two']],
    [
      'in another language',
      '## Tareas\n### Fase 1\n#### x\n- [ ] T001 a\n### Fase 2\n- [ ] T002 b',
      ['Fase 1', 'Fase 2'],
    ],
    ['alone', '## Phase 1: One\n### x\n- [ ] **T001** a\n### y\n- [ ] [T002] b', ['One']],
    ['missing', '- [ ] T001 a', ['Tasks']],
  ])('phases may be %s', (_, text, titles) => {
    expect(planFrom('tasks.md', `# Tasks\n${text}`).cards.map(({ title }) => title)).toEqual(titles);
  });
});

describe('Kiro', () => {
  test('children are Do items, indented or not, and requirement numbers are only notes', () => {
    const { cards } = planFrom('tasks.md', KIRO);

    expect(cards.map(textsOf)).toEqual([
      ['Keep them in one file'],
      ['2.1 By name', '2.2 Test it (optional)', '2.3 By ingredient - Ignore plurals'],
      ['3.1 One page each'],
    ]);
    expect(cards[0].text).toContain('Requirements: 2.1, 3.2');
  });

  test('a heading may stand for the parent, and a box with no number takes no other task’s ID', () => {
    const text = '## 1. Store\n- [x] 1.1 a\n- [x] 1.2* b\n- [ ] Take stock\n## 2. Search\n- [ ] **2.1** c\n';

    expect(outlineOf(planFrom('tasks.md', text))).toEqual([
      'K1 done Store',
      'K1b open Take stock < K1',
      'K2 open Search < K1b',
    ]);
  });

  test('an open parent stays open when all its children are ticked', () => {
    expect(outlineOf(planFrom('tasks.md', '- [ ] 1. Store\n- [x] 1.1 a\n'))).toEqual(['K1 open Store']);
  });
});

describe('Ralph', () => {
  test('a finished story between two open ones does not free the later', () => {
    const text = prd([story(1, 'a'), story(2, 'b', { passes: true }), story(3, 'c')]);

    expect(planFrom('prd.json', text).cards[2].dependsOn).toEqual(['US-001', 'US-002']);
  });

  test('named dependencies replace the order, and any ID and priority will do', () => {
    const text = prd([
      { id: 'last one', title: 'c', dependsOn: [10] },
      { id: 10, title: 'b', priority: '10' },
      { id: 'ü', title: 'a', priority: 'P2' },
    ]);

    expect(outlineOf(planFrom('prd.json', text))).toEqual(['US1 open a', 'US10 open b', 'US-LAST-ONE open c < US10']);
  });
});

describe('Task Master', () => {
  test('a file from before tags is read, and --tag chooses among several', () => {
    expect(planFrom('tasks.json', JSON.stringify({ tasks: TASKS, meta: {} })).cards).toHaveLength(4);
    expect(outlineOf(planFrom('tasks.json', tagged({ a: TASKS, b: [TASKS[3]] }), { tag: 'b' }))).toEqual([
      'T7 parked Icons',
    ]);
  });

  test('a dependency may name a later task or a subtask; one on no task is reported', () => {
    const subtasks = [
      { title: 'kept', description: 'in short', details: 'at length' },
      { title: 'dropped', status: 'cancelled' },
    ];
    const tasks = [
      { id: 1, title: 'a', dependencies: ['2.1', 1] },
      { id: 2, title: 'b', dependencies: [9], subtasks },
    ];
    const project = projectWith({ 'tasks.json': tagged({ master: tasks }) });

    expect(project.import('tasks.json').remarks).toEqual([expect.stringContaining('Task 2 depends on "9"')]);
    expect(outlineOf(project.plan())).toEqual(['T1 open a < T2', 'T2 open b']);
    expect(textsOf(project.plan().cards[1])).toEqual(['kept - in short']);
    expect(project.read()).toMatch(/at length.*Not to be done \(skipped\): dropped/s);
  });
});

describe('a checklist', () => {
  test('a paragraph belongs to the box above it, and a nested box is an item', () => {
    const { cards } = planFrom('TODO.md', CHECKLIST);

    expect(cards.map(({ text }) => text.includes('Include a broken file.'))).toEqual([false, true, false]);
    expect(textsOf(cards[2])).toEqual(['Add tests', 'with umlauts']);
  });

  test('--by section gives a card for each heading', () => {
    expect(outlineOf(planFrom('TODO.md', CHECKLIST, { by: 'section' }))).toEqual([
      'C1 open Reading',
      'C2 open Writing < C1',
    ]);
  });

  test('boxes in fences and comments are no tasks; numbered, wrapped and bullet-grouped ones are', () => {
    const text = '```\n- [ ] no\n```\n<!--\n- [ ] no\n-->\n1. [ ] One\n   line more\n- Later\n  * [X] Two\n- [ ]\n';

    expect(outlineOf(planFrom('TODO.md', text))).toEqual(['C1 open One line more', 'C2 done Two < C1']);
  });
});

const withTabs = (text) => text.replace(/^ {2}/gm, '\t');
const inColour = (text) => text.replace(/^.+/gm, '\x1b[32m$&\x1b[0m');

test.each(Object.entries({ 'a.md': SPEC_KIT, 'b.md': KIRO, 'c.md': CHECKLIST, 'prd.json': RALPH }))(
  '%s gives the same cards however it is saved',
  (name, text) => {
    const project = projectWith({ [name]: text });
    project.import(name);

    for (const save of [...Object.values(SAVED_AS), withTabs, inColour]) {
      const other = projectWith({ [name]: save(text) });
      other.import(name);
      expect(other.read()).toBe(project.read());
    }
  },
);

test('tasks that an open code fence hides are warned of', () => {
  const project = projectWith({ 'TODO.md': '- [ ] One\n\n```sh\nmake\n\n- [ ] Two\n' });

  expect(project.import('TODO.md').remarks).toEqual([expect.stringMatching(/TODO.md:3: This is never closed/)]);
});

test('a folder stands for the one plan in it', () => {
  const project = projectWith({ '.kiro/specs/recipes/tasks.md': KIRO });

  expect(project.import('.').format).toBe('kiro');
});

const task = (id, ...dependencies) => ({ id, title: 'a', dependencies });

test.each([
  ['a missing file', {}, 'nope.md', {}, /There is no .*nope.md/],
  ['an empty file', { 'a.json': '' }, 'a.json', {}, /is empty, so it has no tasks/],
  ['UTF-16', { 'a.md': Buffer.from(KIRO, 'utf16le') }, 'a.md', {}, /not UTF-8/],
  ['a merge conflict', { 'a.md': '<<<<<<< HEAD\n- [ ] a' }, 'a.md', {}, /a.md:1: A merge conflict/],
  ['other JSON', { 'a.json': '{"name":"x"}' }, 'a.json', {}, /no "userStories" or "tasks" list/],
  ['broken JSON', { 'a.json': '{\n"userStories": [],\n}' }, 'a.json', {}, /a.json:3: This is not valid JSON/],
  ['JSON of two formats', { 'a.json': '{"userStories":[],"tasks":[]}' }, 'a.json', {}, /fits ralph and task-master/],
  ['a file of cards', { 'a.md': '## S1 — a\n- [ ] [S1.O1] `make`' }, 'a.md', {}, /fits checklist and workflow/],
  ['a story with no title', { 'a.json': prd([{ id: 1 }]) }, 'a.json', {}, /userStories\[0\].title must be text/],
  ['an unclear pass', { 'a.json': prd([story(1, 'a', { passes: 'some' })]) }, 'a.json', {}, /true or false/],
  ['one ID twice', { 'a.json': tagged({ m: [task(1), task('1')] }) }, 'a.json', {}, /Two tasks have the ID "1"/],
  ['a cycle', { 'a.json': tagged({ m: [task(1, 2), task(2, 1)] }) }, 'a.json', {}, /wait for each other: T1 → T2/],
  ['an unknown tag', { 'a.json': tagged({ m: [task(1)] }) }, 'a.json', { tag: 'x' }, /no tag "x".*m \(1 task\)/],
  ['an unknown format', { 'a.md': KIRO }, 'a.md', { format: 'speckit' }, /Did you mean "spec-kit"/],
  ['the wrong format', { 'a.md': KIRO }, 'a.md', { format: 'ralph' }, /has no tasks. The format ralph/],
  ['an option of another format', { 'a.md': KIRO }, 'a.md', { by: 'section' }, /--by is for the format checklist/],
  ['--by anything else', { 'a.md': CHECKLIST }, 'a.md', { by: 'box' }, /--by takes only "section"/],
  ['a folder with no plan', {}, '.', {}, /has no plan/],
  ['a folder with two', { 'tasks.md': KIRO, 'prd.json': RALPH }, '.', {}, /several plans: tasks.md and prd.json/],
  ['the plan itself', { [STEPS]: '- [ ] a\n' }, STEPS, {}, /this project's own file/],
])('%s is refused, and the plan stays', (_, files, path, options, cause) => {
  const project = projectWith(files);
  const before = project.read();

  expect(() => project.import(path, options)).toThrow(UsageError);
  expect(() => project.import(path, options)).toThrow(cause);
  expect(project.read()).toBe(before);
});
