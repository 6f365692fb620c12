// What a small model was seen to do.
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { makeProject } from '../../support/project.js';
import { chunk, makeLane, PASSED, runHere, SUBMIT, serve } from './support.js';

const prose = (content) => ({ content });
const thought = (text) => ({ reasoning_content: text });
const writing = (text) => ({ tool_calls: [{ index: 0, id: 'a', function: { name: 'write', arguments: text } }] });

/** A reply that ends only when the worker hangs up. */
function endless(form, opening, unit) {
  const hungUp = [];
  const reply = (_, response) => {
    const write = (text) => response.write(chunk({ choices: [{ delta: form(text) }] }));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    write(opening);
    const writing = setInterval(() => Array(10).fill(unit).forEach(write), 1);
    hungUp.push(once(response, 'close').then(() => clearInterval(writing)));
  };
  return { reply, hungUp };
}

test.each([
  ['its text', prose, '### Questions\n-', ' [ ]'],
  ['its reasoning', thought, 'Hm.', ' The sum is what add must return, so I will look at add again.'],
  ['a call', writing, '{"path":"a","content":"', 'add(a, b);\\n'],
])('a reply that repeats itself for ever in %s is cut off, and the run goes on', async (_, form, opening, unit) => {
  const lane = makeLane();
  const { reply, hungUp } = endless(form, opening, unit);
  const requests = await serve(lane, [reply, SUBMIT]);
  expect((await runHere(lane)).outcome).toEqual(PASSED);
  expect(requests[1].messages.slice(2).map(({ content }) => content)).toEqual([
    ...(form === prose ? [opening + unit] : []),
    expect.stringContaining('kept repeating itself'),
  ]);
  await Promise.all(hungUp);
});

test('so is one that only counts as it repeats, and four such replies end the run', async () => {
  const lane = makeLane();
  const say = Array.from(
    { length: 900 },
    (_, at) => `## S${at} — Fix add\n\n- [ ] [S${at}.D1] Make add return the sum\n\n`,
  );
  const requests = await serve(lane, [{ say }]);
  expect((await runHere(lane)).outcome.cause).toContain('kept repeating itself');
  expect(requests).toHaveLength(4);
  expect(requests[1].messages[2].content).not.toContain('S20');
});

test('a reply that is cut off still counts its tokens', async () => {
  const lane = makeLane();
  await serve(lane, [endless(prose, 'So.', ' The sum is what add must return, so I will look again.').reply, SUBMIT]);
  const [{ usage }] = (await runHere(lane)).events.filter(({ type }) => type === 'usage');
  expect(Math.min(usage.inputTokens, usage.outputTokens)).toBeGreaterThan(100);
});

test('a long reply whose lines are only alike is left alone', async () => {
  const lane = makeLane();
  const say = Array.from({ length: 100 }, (_, at) => `| S1.D${at} | src/add.js | done |\n`);
  await serve(lane, [{ say: [...say, ...'-'.repeat(200)], ...SUBMIT }, {}]);
  expect((await runHere(lane)).outcome).toEqual(PASSED);
});

test.each([
  ['never', [], /^It never called a tool: the model or its server may not support tool calls. It gave no result/],
  ['once', [{ calls: [['list', {}]] }], /^It gave no result/],
])('a run that ends in talk says whether tools may be lacking, having called one %s', async (_, first, cause) => {
  const lane = makeLane();
  await serve(lane, [...first, { say: 'Connecting to the network.' }]);
  expect((await runHere(lane)).outcome.cause).toMatch(cause);
});

test('an empty path or glob is one that was left out', async () => {
  const { call } = makeLane({ 'src/add.js': 'add\n' });
  expect(await call('list', { path: '', glob: '' })).toEqual({ ok: true, output: 'src/' });
  expect(await call('search', { pattern: 'add', path: '', glob: '' })).toEqual(
    await call('search', { pattern: 'add' }),
  );
});

test('a made-up path is answered with a call that works', async () => {
  const { call } = makeLane({ 'src/add.js': 'add\n' });
  expect((await call('list', { path: 'mypath' })).output).toContain('call list with only the glob "*"');
  expect((await call('list', { glob: '*' })).output.trim()).toBe('src/add.js');
});

test('an approval with findings sends the step back, and the user is told that this is why', async () => {
  const project = makeProject({
    config: { limits: { attempts: 1 } },
    script: { reviewer: { result: { findings: [{ problem: 'A bug.' }] } } },
  });
  expect((await project.pitwall('run')).all).toContain('failed: the Reviewer answered "approved" but left findings.');
  expect(project.landed()).toEqual([]);
});
