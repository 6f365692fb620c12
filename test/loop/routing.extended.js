import { describe, expect, test } from 'vitest';
import { card, makeProject, until } from '../support/project.js';
import { revise, run, tested } from './stories.js';

describe('gates', () => {
  test('a flaky gate costs no attempt, the Reviewer is told, and what gates leave behind does not land', async () => {
    const flaky = 'touch litter; echo x >> README.md; test -f $SANDBOX/once || { touch $SANDBOX/once; exit 1; }';
    const project = makeProject({ cards: [card('S1', { gates: [`\`${flaky}\``] })] });

    await run(project);

    expect(project.roles).toEqual(['coder', 'reviewer', 'tester']);
    expect(project.calls[1].assignment).toContain('is FLAKY');
    expect(project.filesOf()).toEqual(['.pitwall/STEPS.md', 'src/S1.txt']);
  });

  test('a timeout goes to the Coder, unless the gate times out on the base too', async () => {
    const cards = [
      card('S1', { gates: ['`! test -f src/S1.txt || sleep 600`'] }),
      card('S2', { gates: ['`sleep 600`'], fields: { 'Depends on': 'none' } }),
      card('S3', { gates: ['`no-such-program --check`'], fields: { 'Depends on': 'none' } }),
    ];
    const project = makeProject({ cards, config: { limits: { gate: '2s', attempts: 1 } } });

    await run(project, 3);

    expect(project.questions).toMatchObject([
      { step: 'S1', kind: 'limit' },
      { step: 'S2', kind: 'gate' },
      { step: 'S3', kind: 'gate' },
    ]);
    expect(project.questions[0].text).toContain('timed out');
    expect(project.state.jobs.map(({ attempts }) => attempts)).toEqual([1, undefined, undefined]);
  });

  test('a red landGate goes back to the Coder, and everyone judges again', async () => {
    const project = makeProject({
      config: { landGates: ['test -f src/b'] },
      script: { coder: [{}, { write: { 'src/b': '' } }] },
    });
    await run(project);
    expect(project.roles).toEqual(['coder', 'reviewer', 'tester', 'coder', 'reviewer', 'tester']);
  });
});

describe('scope', () => {
  const cards = [card('S1', { targets: ['src/', 'package.json'], gates: ['`test -f src/a -a -f lib/needed`'] })];

  test('when the gates need what was set aside, a yes restores it with no new run', async () => {
    const project = makeProject({ cards, script: { coder: { write: { 'lib/needed': '', 'src/a': '' } } } });
    await run(project, 3);
    expect(project.questions).toMatchObject([{ kind: 'scope', options: ['widen', 'refuse', 'skip', 'park'] }]);

    await project.pitwall('answer', 'Q1', 'widen', 'lib is fine');
    await run(project);

    expect(project.roles).toEqual(['coder', 'reviewer', 'tester']);
    expect(project.filesOf()).toContain('lib/needed');
    expect(project.git('show', 'HEAD:.pitwall/DECISIONS.md')).toContain('lib is fine');
  });

  test('a file that becomes protected while a later role works does not land', async () => {
    const coder = [{ write: { 'src/a': '', 'src/b': '' } }, { write: { 'src/a': '' } }];
    const project = makeProject({ script: { coder, tester: { write: { 'test/new.sh': '' }, waitFor: 'edit' } } });
    const running = run(project);
    await project.reached('edit');
    project.edit('.pitwall/config.yaml', 'version: 1', 'version: 1\nprotected: [src/b]');
    project.release('edit');
    await running;

    expect(project.filesOf()).toEqual(['.pitwall/STEPS.md', 'src/a', 'test/new.sh']);
  });

  test('after a no, the Coder gets the red gate and the user is not asked about those files again', async () => {
    const project = makeProject({
      cards,
      config: { limits: { attempts: 2 } },
      script: { coder: { write: { 'src/a': '', 'lib/needed': '' } } },
    });
    await run(project, 3);
    await project.pitwall('answer', 'Q1', 'refuse');
    await run(project, 3);

    expect(project.questions).toMatchObject([{ kind: 'limit' }]);
    expect(project.calls[1].assignment).toContain('lib/needed (out of scope)');
  });
});

describe('verdicts', () => {
  test("the Reviewer sees which of the Coder's refs are outside the diff", async () => {
    const project = makeProject({ script: { coder: { ref: 'README.md:1' } } });
    await run(project);
    expect(project.calls[1].assignment).toContain('S1.D1: README.md:1 (outside the diff)');
  });

  test("a Tester's changes to existing checks go to the Reviewer alone, at no attempt and with no new Tester", async () => {
    const coder = { write: { 'src/a': '', 'test/coders.sh': 'true\n' } };
    const tester = { write: { 'test/old.sh': ': skip\n', 'test/coders.sh': ':\n', 'test/conftest.py': 'x = 1\n' } };
    const project = makeProject({ ...tested, cards: [card('S1', { judgments: ['Tidy'] })], script: { coder, tester } });

    await run(project);

    expect(project.roles).toEqual(['coder', 'reviewer', 'tester', 'reviewer']);
    expect(project.calls[3].ids).toEqual(['S1.M1', 'S1.M2', 'S1.M3']);
    expect((await project.status()).steps[0].attempts).toBe(0);
  });

  test("a Tester's failing test is protected from the Coder, who may dispute it to the user", async () => {
    const tester = [
      { write: { 'test/fault.sh': 'grep -q fixed src/S1.txt\n' }, result: revise('Negative totals.') },
      {},
    ];
    const coder = [
      {},
      { write: { 'test/fault.sh': 'true\n' } },
      { write: {}, result: { verdict: 'block', question: 'That test is wrong.' } },
      { write: { 'src/S1.txt': 'fixed' } },
    ];
    const project = makeProject({ ...tested, script: { tester, coder } });

    await run(project, 3);
    expect(project.questions).toMatchObject([{ kind: 'dispute', options: ['keep', 'release', 'skip', 'park'] }]);
    expect(project.state.jobs[0].attempts).toBe(2);
    await project.pitwall('answer', 'Q1', 'keep');
    await run(project);

    expect(project.read('test/fault.sh')).toBe('grep -q fixed src/S1.txt\n');
  });

  test('a failing case that the Tester adds to an existing file is protected too', async () => {
    const tester = [{ write: { 'test/old.sh': 'grep -q fixed src/S1.txt\n' }, result: revise('Negative totals.') }, {}];
    const coder = [{}, { write: { 'test/old.sh': 'true\n' } }];
    const project = makeProject({
      ...tested,
      config: { ...tested.config, limits: { attempts: 2 } },
      script: { tester, coder },
    });

    expect(await run(project, 3)).toContain("outside the Coder's scope: test/old.sh");
    expect(project.landed()).toEqual([]);
  });

  test('an edit to the active card voids the verdicts given on the old text', async () => {
    const project = makeProject({ script: { tester: [{ waitFor: 'edit' }, {}] } });
    const running = run(project);
    await project.reached('edit');
    project.edit('.pitwall/STEPS.md', 'Do it', 'Do it\n- [ ] [S1.D2] And more');
    project.release('edit');
    await running;

    expect(project.roles).toEqual(['coder', 'reviewer', 'tester', 'coder', 'reviewer', 'tester']);
    expect(project.calls[3].ids).toEqual(['S1.D1', 'S1.D2']);
  });
});

describe('profiles', () => {
  const quick = (more) => card('S1', { targets: ['src'], gates: ['`true`'], fields: { Profile: 'quick' }, ...more });

  test('blast radius makes it standard and offers Security; the offer holds nothing, and can be taken up after the landing', async () => {
    const script = { coder: { write: { 'src/auth.ts': 'a\n' } }, security: { result: revise('Anyone can log in.') } };
    const project = makeProject({ cards: [quick()], script });

    expect(await run(project)).toContain('becomes standard because it has blast radius (security: src/auth.ts)');
    expect(project.roles).toEqual(['coder', 'reviewer', 'tester']);
    expect(await project.status()).toMatchObject({
      state: 'done',
      questions: [{ id: 'Q1', kind: 'offer', role: 'security' }],
    });

    project.script({ ...script, coder: { write: { 'src/auth.ts': 'b\n' } } });
    await project.pitwall('answer', 'Q1', 'accept');
    await run(project);
    expect(project.roles.slice(3, 5)).toEqual(['security', 'coder']);
    expect(project.calls[3].assignment).toContain('+a');
    expect(project.calls[4].assignment).toContain('Anyone can log in.');
    expect(project.landed()).toHaveLength(2);
  });

  test('an audit that cannot finish can be dropped, and its step stays done', async () => {
    const script = {
      coder: { write: { 'src/auth.ts': '' } },
      security: { result: { verdict: 'block', question: 'Who may log in?' } },
    };
    const project = makeProject({ script });
    await run(project);
    await project.pitwall('answer', 'Q1', 'accept');
    await run(project, 3);
    expect(project.questions).toMatchObject([{ kind: 'blocked', options: ['retry', 'drop'] }]);

    await project.pitwall('answer', 'Q2', 'drop');
    await run(project);

    expect(await project.status()).toMatchObject({ steps: [{ status: 'done' }], questions: [] });
    expect(project.state.reopened).toBeUndefined();
  });

  test('an offer accepted in progress adds the stage', async () => {
    const project = makeProject({
      script: { coder: { write: { 'deploy/run.sh': '' } }, reviewer: { waitFor: 'answer' } },
    });
    const running = run(project);
    await until(() => project.questions.length > 0);
    await project.pitwall('answer', 'Q1', 'accept');
    project.release('answer');
    await running;
    expect(project.roles).toEqual(['coder', 'reviewer', 'tester', 'security']);
  });
});
