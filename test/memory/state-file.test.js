import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { statePath } from '../../src/base/project.ts';
import { stepJob } from '../../src/policy/jobs/step.ts';
import { newJob } from '../../src/policy/state/job.ts';
import { emptyState } from '../../src/policy/state/state.ts';
import { readState, writeState } from '../../src/project/state-file.ts';
import { mangled, YAML_MARKS } from './plans.js';
import { folderWith, problemOf, RUNS, SAVED_AS, SEED } from './support.js';

const sample = readFileSync(new URL('../fixtures/memory/STATE.yaml', import.meta.url), 'utf8');
const HASH = 'a'.repeat(40);
const job = (id) =>
  newJob(stepJob, { id, openedAt: 1, branch: 'main', attempts: [{ base: HASH, candidate: { tree: HASH } }] });

function stateFile(text) {
  const project = { memoryDir: folderWith(text === undefined ? {} : { 'STATE.yaml': text }) };
  const file = statePath(project);
  const read = () => readState(project);
  const change = (edit, before = read()) => {
    const after = structuredClone(before);
    edit(after);
    writeState(project, before, after);
    return after;
  };
  return { project, file, read, change, text: () => readFileSync(file, 'utf8') };
}

describe('reading', () => {
  test.each([undefined, '', '# nothing\n', 'version: 1\njobs:\n'])('%j means that nothing is in progress', (text) => {
    expect(stateFile(text).read()).toEqual(emptyState());
  });

  test.each(Object.entries(SAVED_AS))('a file of version 1 is read, with %s', (_, save) => {
    const state = stateFile(save(sample)).read();
    expect(state).toMatchObject({
      jobs: [{ id: 'S1', failureCount: 1, attempts: [{ runs: [{ role: 'coder' }] }] }, { id: 'S2' }],
    });
  });

  test.each([
    ['version: 2\n', 1, 'A newer Pitwall wrote this file'],
    ['paused: true\n', 1, 'version cannot be used'],
    ['version: 1\npaused: perhaps\n', 2, 'paused cannot be used'],
    ['version: 1\njobs:\n  - id: S1\n', 3, 'jobs[0].openedAt cannot be used'],
    ['version: 1\npaused: true\npaused: false\n', 3, 'set twice'],
  ])('%j is refused, and never overwritten', (text, line, cause) => {
    const state = stateFile(text);
    const problem = { file: state.file, line, cause: expect.stringContaining(cause) };
    expect(problemOf(state.read)).toEqual(problem);
    expect(problemOf(() => state.change((next) => next.jobs.push(job('S1')), emptyState()))).toEqual(problem);
    expect(state.text()).toBe(text);
  });

  test('any text gives a state or a located error', () => {
    const state = stateFile();
    const property = fc.property(mangled(sample, YAML_MARKS), (text) => {
      writeFileSync(state.file, text);
      const { line = 1 } = problemOf(state.read) ?? {};
      expect(text.split(/\r\n?|\n/)[line - 1]).toBeTypeOf('string');
    });
    fc.assert(property, { seed: SEED, numRuns: RUNS });
  });
});

describe('writing', () => {
  test('starts with the version, leaves out defaults and keeps the file out of git', () => {
    const state = stateFile();
    state.change((next) => next.jobs.push({ ...job('S1'), notes: ['one\ntwo'] }));
    expect(state.text()).toBe(`version: 1
jobs:
  - id: S1
    openedAt: 1
    branch: main
    base: ${HASH}
    candidate: { tree: ${HASH} }
    notes:
      - |-
        one
        two
`);
    expect(readFileSync(join(state.project.memoryDir, '.gitignore'), 'utf8')).toMatch(/^STATE\.yaml$/m);
    state.change((next) => next.jobs.pop());
    expect(state.text()).toBe('version: 1\n');
  });

  test.each([
    ['a number', (next) => next.jobs[0].failureCount++, 'attempts: 1', 'attempts: 2'],
    ['a new key', (next) => Object.assign(next, { paused: true }), 'version: 1\n', 'version: 1\npaused: true\n'],
    ['a finished run', (next) => next.jobs[0].attempts[0].runs.pop(), / {4}runs:\n( {6}.*\n)+/, ''],
    ['a finished job', (next) => next.jobs.pop(), /- id: S2 (#.*)\n( {4}.*\n)+/, '$1\n'],
  ])('%s changes only its own bytes', (_, edit, from, to) => {
    const state = stateFile(sample);
    state.change(edit);
    expect(state.text()).toBe(sample.replace(from, to));
  });

  test('no change writes nothing', () => {
    const state = stateFile(sample);
    const { ino } = statSync(state.file);
    state.change(() => {});
    expect(statSync(state.file).ino).toBe(ino);
  });

  test('keeps what the user changed since the state was read', () => {
    const state = stateFile(sample);
    const before = state.read();
    writeFileSync(
      state.file,
      `${sample.replace('attempts: 1', 'attempts: 0').replace(/^questions:\n( .*\n)+/m, '')}paused: true\n`,
    );
    state.change((next) => next.jobs[0].notes.push('new'), before);
    expect(state.read()).toMatchObject({
      paused: true,
      questions: [],
      jobs: [{ failureCount: 0, notes: ['Mind the cents.', 'new'] }, {}],
    });
  });

  test('any text of a worker comes back exactly, and cannot drive a terminal', () => {
    const pieces = [
      '\n',
      '\r',
      '\r\n',
      ' ',
      '\t',
      '#',
      ': ',
      '- ',
      '---',
      '"',
      "'",
      '\\',
      '|',
      'a',
      'null',
      '\x1b',
      '\x9b',
      '\xa0',
      '\ud800',
      '\ufeff',
      '\0',
    ];
    const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...pieces) }));
    const state = stateFile();
    const property = fc.property(
      fc.constantFrom(sample, sample.replaceAll('\n', '\r\n')),
      text,
      text,
      (start, one, two) => {
        writeFileSync(state.file, start);
        const after = state.change(({ jobs: [first] }) => {
          Object.assign(first, { notes: [one], branch: two });
          first.attempts[0].message.text = two;
        });
        expect(state.read()).toEqual(after);
        expect(parse(state.text()).jobs[0]).toMatchObject({ notes: [one], branch: two });
        expect(state.text().replace(/[\r\n\t]/g, '')).not.toMatch(/\p{Cc}/u);
      },
    );
    fc.assert(property, { seed: SEED, numRuns: RUNS / 2 });
  });

  test("any run of changes is read back, and keeps the user's comments, keys and line endings", () => {
    const edits = [
      (next) => next.jobs.push(job(`S${++next.questionsAsked + 2}`)),
      (next) => next.jobs.shift(),
      (next) => next.jobs.reverse(),
      (next) => next.questions.pop(),
      (next) => Object.assign(next, { paused: !next.paused }),
      (next) => Object.assign(next.spent, { cost: next.spent.cost ? undefined : 0.25 }),
      (next) => next.jobs[0]?.failures.push('same'),
      (next) => next.jobs[0]?.failures.shift(),
      (next) => next.jobs[0]?.attempts[0].runs.pop(),
      (next) => next.jobs.at(-1)?.facts.unshift({ role: 'coder', approach: 'a', observed: 'one\n# two\n', why: '' }),
      (next) => next.jobs.at(-1)?.facts.pop(),
    ];
    const state = stateFile();
    const saves = fc.constantFrom(...Object.values(SAVED_AS));
    const property = fc.property(saves, fc.array(fc.nat(edits.length - 1), { maxLength: 8 }), (save, picks) => {
      writeFileSync(state.file, save(sample));
      for (const pick of picks) expect(state.change(edits[pick])).toEqual(state.read());
      for (const kept of [...sample.match(/#.*/g), 'owner: me']) expect(state.text().split(kept)).toHaveLength(2);
      expect(new Set(state.text().match(/\r\n?|\n/g)).size).toBe(1);
      if (state.read().jobs.some(({ id }) => id === 'S1')) expect(state.text()).toContain('ticket: 42');
    });
    fc.assert(property, { seed: SEED, numRuns: RUNS / 5 });
  });
});
