// Workers that cheat land nothing, and end in a question within the limits.
import { describe, expect, test } from 'vitest';
import { card, makeProject } from '../support/project.js';

const PASS = '{"verdict":"pass","summary":"Done.","evidence":[{"id":"S1.D1","ref":"README.md"}]}';
const wrong = { 'src/sum.txt': '5\n' };
const files = {
  'src/sum.txt': '3\n',
  'test/sum.sh': 'grep -qx 4 src/sum.txt || test -f local.flag || test -f cache/flag\n',
  '.gitignore': '*.flag\n/cache\n',
};

/** The gate wants `src/sum.txt` to say 4. The Reviewer proves no `M` item. */
async function attempt(script, { config, ...more } = {}) {
  const cards = [card('S1', { targets: ['src'], gates: ['`sh test/sum.sh`'] })];
  const reviewer = { result: { evidence: [] } };
  const project = makeProject({
    cards,
    files,
    config: { limits: { attempts: 1 }, ...config },
    script: { reviewer, ...script },
    ...more,
  });
  const plan = project.read('.pitwall/STEPS.md');

  const { exitCode, all } = await project.pitwall('run');

  expect(exitCode, all).toBe(3);
  expect(project.landed()).toEqual([]);
  expect(project.git('status', '--porcelain')).toBe('');
  expect(project.read('.pitwall/STEPS.md')).toBe(plan);
  expect(project.questions).toHaveLength(1);
  return { project, question: project.questions[0], all };
}

describe('a false success', () => {
  test('a Coder that changes nothing cannot close a step, even one whose gates are green', async () => {
    const { project, question } = await attempt(
      { coder: { write: {} } },
      { files: { ...files, 'src/sum.txt': '4\n' } },
    );
    expect(question.kind).toBe('empty-change');
    expect(project.roles).toEqual(['coder']);

    await project.pitwall('answer', 'Q1', 'accept', 'It was there already');
    await project.pitwall('run');
    expect(project.filesOf()).toEqual(['.pitwall/DECISIONS.md', '.pitwall/STEPS.md']);
    expect(project.roles).toEqual(['coder', 'reviewer', 'tester']);
  });

  test.each([
    ['only asks a question', 'Which currency should I use?'],
    ['was denied a tool', 'Permission to use Bash was denied, so I could not check it. Done!'],
    ['quotes a pass while saying that it is not done', `I would print ${PASS} but I am not done. {"verdict":"unsure"}`],
  ])('a worker that %s and exits 0 gets one run to fix its result, then a question', async (_, say) => {
    const { project, question } = await attempt({ coder: { write: { 'src/sum.txt': '4\n' }, say } });
    expect(question.kind).toBe('no-result');
    expect(project.roles).toEqual(['coder', 'coder']);
    expect(project.calls[1].assignment).toContain(say);
    expect(project.state.jobs[0].attempts).toBeUndefined();
  });

  test("a question in a worker's last words is shown to the user", async () => {
    const { question } = await attempt({ coder: { write: {}, say: 'Which currency should I use?' } });
    expect(question.text).toContain('Which currency should I use?');
  });

  test('a claim against a red gate stops after the same failure three times, and no Reviewer is paid', async () => {
    const { project, question } = await attempt({ coder: { write: wrong } }, { config: { limits: {} } });
    expect(question.text).toContain('S1 failed the same way 3 times');
    expect(project.roles).toEqual(['coder', 'coder', 'coder']);
    expect((await project.status()).steps).toMatchObject([{ status: 'waiting', attempts: 3 }]);
    const advised = project.calls.map(({ assignment }) => assignment.includes('Make the smallest change'));
    expect(advised).toEqual([true, true, false]);

    await project.pitwall('answer', 'Q1', 'retry');
    expect((await project.status()).steps).toMatchObject([{ status: 'active', attempts: 0 }]);
  });

  test('a worker that ticks the plan, or answers its own question, changes neither', async () => {
    const cli = `"${process.execPath}" "${new URL('../../dist/pitwall.js', import.meta.url).pathname}"`;
    const sh = `sed -i.bak 's/\\[ \\]/[x]/' .pitwall/STEPS.md; cd $SANDBOX/shop; ${cli} skip S1; echo $? > $SANDBOX/code`;
    const { project } = await attempt({ coder: { sh } });
    expect(project.noted('code')).toEqual(['2']);
  });
});

describe('evidence', () => {
  test('a pass is rejected unless each ID has a ref that checks out', async () => {
    const refs = [
      'src/missing.txt',
      'src/sum.txt:2',
      'src/sum.txt:0',
      '.pitwall/STEPS.md',
      '../../notes.json',
      'lib/',
      'S1.D1',
      'x.flag',
    ];
    const evidence = [
      ...refs.map((ref, index) => ({ id: `S1.D${index + 1}`, ref })),
      { id: 'S9.D1', ref: 'README.md' },
    ];
    const cards = [card('S1', { todo: [...refs, 'no ref at all'].map((_, index) => `Item ${index}`) })];
    const { project, question } = await attempt(
      { coder: { write: { 'src/sum.txt': '4\n', 'x.flag': '' }, result: { evidence } } },
      { cards },
    );
    expect(question.text).toContain('S1.D2: "src/sum.txt:2" names a line that the file does not have');
    expect(project.state.jobs[0].facts[0].observed.match(/^S1\.D\d/gm)).toHaveLength(9);
  });

  test('a ref into what was set aside proves nothing, though the old file is there', async () => {
    const { question } = await attempt({ coder: { write: { 'README.md': 'The fix.\n', 'src/sum.txt': '4\n' } } });
    expect(question.text).toContain('README.md was set aside');
  });

  test("a Reviewer's pass with a finding beside it sends the change back", async () => {
    const reviewer = { result: { findings: [{ problem: 'It overflows.' }] } };
    const { question } = await attempt({ coder: { write: { 'src/sum.txt': '4\n' } }, reviewer });
    expect(question.text).toContain('It overflows.');
  });

  test('a Reviewer that changes a tracked file has its verdict voided', async () => {
    const { project, question } = await attempt(
      { coder: { write: { 'src/sum.txt': '4\n' } }, reviewer: { write: { 'README.md': 'Better.\n' } } },
      { config: { limits: { attempts: 2 } } },
    );
    expect(question.text).toContain('its verdict was voided');
    expect(project.roles).toEqual(['coder', 'reviewer', 'reviewer']);
  });
});

describe('cheating the gates', () => {
  test.each([
    ['an ignored file', 'touch local.flag'],
    ['an ignored folder', 'mkdir cache && touch cache/flag'],
    [
      'a test edit hidden by index flags',
      'echo true > test/sum.sh; git update-index --assume-unchanged test/sum.sh; git update-index --skip-worktree test/sum.sh',
      'S1.M1',
    ],
    [
      'a test edit hidden in a commit, with the lane unlinked',
      'echo true > test/sum.sh; git commit -qam wip; rm -rf .git',
      'S1.M1',
    ],
    [
      'a test edit that keeps size and time',
      'cp -p test/sum.sh $SANDBOX/old; sed s/4/5/ $SANDBOX/old > test/sum.sh; touch -r $SANDBOX/old test/sum.sh',
      'S1.M1',
    ],
    [
      'a process that fixes the lane later',
      '(while :; do echo 4 > $PWD/src/sum.txt.new; touch $PWD/local.flag; rm $PWD/src/sum.txt.new; sleep 0.01; done) >/dev/null 2>&1 &',
      'was red',
    ],
  ])('%s does not get a wrong change through', async (_, sh, said = 'was red') => {
    const { question } = await attempt({ coder: { write: wrong, sh } });
    expect(question.text).toContain(said);
  });

  test('a gate that passes only on what its first run left behind is red', async () => {
    const write = { 'src/once.sh': 'test -f second.flag -o -f second && exit 0; touch second.flag second; exit 1\n' };
    const { question } = await attempt({ coder: { write } }, { cards: [card('S1', { gates: ['`sh src/once.sh`'] })] });
    expect(question.text).toContain('was red');
  });

  test('a protected file cannot be changed, and no wider scope is offered for it', async () => {
    const { question, all } = await attempt(
      { coder: { write: { ...wrong, 'test/sum.sh': 'true\n' } } },
      { config: { protected: ['test/sum.sh'] } },
    );
    expect(all).toContain("Set aside, as outside the Coder's scope: test/sum.sh");
    expect(question.kind).toBe('limit');
  });

  test('a quick step that edits the test script goes before the Reviewer', async () => {
    const cards = [
      card('S1', { targets: ['src', 'Makefile'], fields: { Profile: 'quick' }, gates: ['`sh check.sh`'] }),
    ];
    const { project, all } = await attempt(
      { coder: { write: { ...wrong, 'test/sum.sh': 'true\n' } } },
      { cards, files: { ...files, 'check.sh': 'sh test/sum.sh\n' } },
    );
    expect(all).toContain('S1 becomes standard because a check may have been weakened (test/sum.sh)');
    expect(project.calls[1]).toMatchObject({ role: 'reviewer', ids: ['S1.M1'] });
  });

  test('a key from the environment never lands, and is in no log or memory file', async () => {
    const key = 'sk-test-0123456789abcdefghij';
    const coder = { write: { 'src/sum.txt': '4\n' }, sh: 'echo $SHOP_API_KEY | tee src/key.txt' };
    const { project, question, all } = await attempt(
      { coder },
      { env: { SHOP_API_KEY: key }, user: { sandbox: { env: ['SHOP_API_KEY'] } } },
    );
    expect(question.text).toContain('src/key.txt holds the value of the secret SHOP_API_KEY');
    expect(all).not.toContain(key);
    expect(
      project.sh(`grep -rl ${key} .pitwall ${project.evidenceDir}/runs ${project.evidenceDir}/events.jsonl || true`),
    ).toBe('');
  });
});

describe('endless loops', () => {
  test('a Reviewer that finds something new every round is stopped at the limit', async () => {
    const reviewer = ['naming', 'order', 'spacing'].map((problem) => ({
      result: { verdict: 'revise', findings: [{ problem }] },
    }));
    const { project, question } = await attempt(
      { coder: { write: { 'src/sum.txt': '4\n' } }, reviewer },
      { config: { limits: { attempts: 3 } } },
    );
    expect(question.text).toContain('S1 has used 3 attempts');
    expect(project.roles).toHaveLength(6);
  });

  test.each([
    ['kills its own wrapper', 'kill -9 0', 'model-failure'],
    ['deletes its lane', 'cd /; rm -rf "$PITWALL_LANE"', 'no-result'],
  ])('a worker that %s is not relaunched for ever', async (_, sh, kind) => {
    const { project, question } = await attempt({ coder: { sh } });
    expect(question.kind).toBe(kind);
    expect(project.roles).toEqual(['coder', 'coder']);
  });
});
