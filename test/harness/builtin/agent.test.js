import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventsOf, makeLane, PASS, PASSED, runHere, SUBMIT, serve } from './support.js';

async function play(script, options) {
  const lane = makeLane();
  const requests = await serve(lane, script);
  return { ...(await runHere(lane, options)), requests, lane };
}

const lastOf = (request) => request.messages.at(-1).content;
const RESULT = JSON.stringify(PASS);

test('an invalid result goes back to the model with its fault', async () => {
  const wrong = { calls: [['submit', { verdict: 'done', summary: '' }]] };
  const { outcome, requests } = await play([wrong, { calls: [['submit', '{"verdict": pass']] }, SUBMIT]);
  expect(lastOf(requests[1])).toMatch(/"pass"[\s\S]*verdict/);
  expect(lastOf(requests[2])).toMatch(/not valid/);
  expect(outcome).toEqual(PASSED);
});

test('a result at the end of a final message is accepted', async () => {
  const { outcome } = await play([{ say: `All done.\n\`\`\`json\n${RESULT}\n\`\`\`` }]);
  expect(outcome).toEqual(PASSED);
});

test.each([
  ['an empty reply', {}, /gave no result/],
  ['a question', { say: 'Which file?' }, /Which file\?/],
  ['a quoted result', { say: `I would send ${RESULT} if it worked.` }, /went on talking/],
  ['an invalid result', { calls: [['submit', { verdict: 'pass' }]] }, /not accepted.*summary/],
  ['a result cut by the output limit', { ...SUBMIT, say: RESULT, finish: 'length' }, /output limit/],
  [
    'a result beside a failed edit',
    {
      calls: [
        ['submit', PASS],
        ['read', { path: 'none' }],
      ],
    },
    /another call/,
  ],
])('%s is no success, and is asked about three times more', async (_, reply, cause) => {
  const { outcome, requests } = await play([reply]);
  expect(outcome).toEqual({ kind: 'no-result', cause: expect.stringMatching(cause) });
  expect(requests).toHaveLength(4);
});

test('a call in a reply that was cut short is not run', async () => {
  const cut = { calls: [['write', { path: 'half.txt', content: 'ha' }]], finish: 'length' };
  const { outcome, lane } = await play([cut, SUBMIT]);
  expect(outcome).toEqual(PASSED);
  expect(existsSync(join(lane.lane, 'half.txt'))).toBe(false);
});

test('a model that goes in circles is warned, then stopped', async () => {
  let turn = 0;
  const { outcome, requests } = await play(() => ({ calls: [['read', { path: turn++ % 2 ? 'a' : 'b' }]] }));
  expect(outcome).toEqual({ kind: 'no-result', cause: 'It made the same read call 8 times over.' });
  expect(lastOf(requests.at(-1))).toMatch(/same call 7 times/);
});

test('the same check after each new edit is no circle', async () => {
  const turns = Array.from({ length: 10 }, (_, turn) => ({
    calls: [
      ['write', { path: 'a', content: `${turn}` }],
      ['read', { path: 'a' }],
    ],
  }));
  expect((await play([...turns, SUBMIT])).outcome).toEqual(PASSED);
});

test('a note that comes while the model is finishing holds its result back', async () => {
  const notes = [];
  const blocked = { calls: [['submit', { verdict: 'block', summary: 'Stopped.' }]] };
  const { outcome, requests } = await play([() => notes.push('Stop.') && SUBMIT, blocked], { notes });
  expect(lastOf(requests[1])).toContain('Stop.');
  expect(outcome.result.verdict).toBe('block');
});

test('a note outlasts compaction word for word', async () => {
  const full = { status: 400, error: { message: 'Too many.', code: 'context_length_exceeded' } };
  const { outcome, requests } = await play([{ calls: [['list', {}]] }, full, {}, SUBMIT], { notes: ['Use cents.'] });
  expect(outcome).toEqual(PASSED);
  expect(lastOf(requests[3])).toMatch(/compacted[\s\S]+Use cents\.$/);
});

test('cost is what the provider reports, and unknown figures stay absent', async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 2, cost: 0.5 };
  const { events } = await play([{ calls: [['list', {}]] }, { ...SUBMIT, usage }]);
  const [first, second] = eventsOf(events, 'usage');
  expect(JSON.stringify(first.usage)).toBe('{}');
  expect(second.usage).toMatchObject({ inputTokens: 10, cost: 0.5 });
});
