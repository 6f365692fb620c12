import { expect, test } from 'vitest';
import { mount, openShop } from './mount.jsx';

const PLAN = { id: 'plan:1', kind: 'plan', text: 'Sell tea', at: 1, parts: [{ role: 'architect', duty: 'plan' }] };

const asked = (id, kind, options, more) => ({
  id,
  kind,
  step: 'plan:1',
  role: 'architect',
  options,
  askedAt: 1,
  ...more,
});

function propose(shop, cards) {
  const questions = [asked('Q1', 'plan', ['approve', 'revise', 'drop'], { text: 'It proposes cards.' })];
  shop.setState({ errands: [{ ...PLAN, proposal: { summary: 'Tea.', cards } }], questions });
}

test("a planner's questions come one after the other, and typed words are the answer", async () => {
  const shop = await openShop();
  const planning = (id, text) => asked(id, 'planning', ['accept', 'answer', 'drop'], { text, recommended: 'Green' });
  shop.setState({ errands: [PLAN], questions: [planning('Q1', 'Which tea?'), planning('Q2', 'Which box?')] });
  const screen = mount(shop);
  await screen.sees('! plan:1 Sell tea');
  await screen.press('!', 'down', 'enter');
  await screen.sees(/1 of 2[\s\S]*Recommended: Green[\s\S]*type your answer/);
  await screen.press('up', 'enter');
  await screen.type('A tin');
  await screen.press('enter');
  expect(screen.ran).toEqual([
    ['answerQuestion', { id: 'Q1', option: 'accept', note: '', resume: true }],
    ['answerQuestion', { id: 'Q2', option: 'answer', note: 'A tin', resume: true }],
  ]);
});

test('a long proposal scrolls, shows its commands exactly, and typing at it is no yes', async () => {
  const shop = await openShop();
  const cards = Array.from({ length: 30 }, (_, at) => `## T${at} — Tea ${at}\n\n- [ ] Brew`);
  propose(shop, `${cards.join('\n\n')}\n- [ ] \`\` $ echo \`date\` **/*.js ** \`\``);
  const screen = mount(shop);
  await screen.press('!', ...Array(8).fill('pgdn'));
  await screen.sees(/T29 — Tea 29[\s\S]*○ \$ echo `date` \*\*\/\*\.js \*\*[\s\S]*❯ Agree/);
  await screen.type('Fewer');
  await screen.press('esc', '!', 'enter');
  expect(screen.ran).toEqual([['answerQuestion', { id: 'Q1', option: 'revise', note: 'Fewer', resume: true }]]);
});

test('a proposal that changes while it is read is not agreed to', async () => {
  const shop = await openShop();
  propose(shop, '## T1 — Tea');
  const screen = mount(shop);
  await screen.press('!');
  propose(shop, '## T1 — Coffee');
  await screen.press('enter');
  await screen.sees('It was changed while you read it');
  expect(screen.ran).toEqual([]);
});

test('the conversation shows its checkpoint, and warns before it folds', async () => {
  const shop = await openShop();
  const turns = [{ human: 'Well?', main: 'S3 is in review.', at: 1 }];
  const context = { tokens: 50_000, window: 200_000 };
  shop.setState({ conversation: { checkpoint: 'We chose cents.', folds: 1, turns, context } });
  const screen = mount(shop);
  await screen.press('2');
  await screen.sees(
    /! context 25% of 200k · older turns fold at 28%[\s\S]*folded once[\s\S]*We chose cents\.[\s\S]*in review/,
  );
  await screen.press('enter', 'up', 'enter');
  expect(screen.ran).toEqual([['ask', { role: 'main', text: 'Well?' }]]);
});

test('words for Main outlast Esc and a refusal', async () => {
  const screen = mount(await openShop(), { reply: new Error('Main has no model.') });
  await screen.press('2');
  await screen.type('"quit" is');
  await screen.press('up', 'esc');
  await screen.type(' a word');
  await screen.press('enter');
  expect(screen.ran).toEqual([['ask', { role: 'main', text: '"quit" is a word' }]]);
  await screen.sees(/❯ "quit" is a word[\s\S]*✗ Main has no model\./);
});

test('s goes on with a plan that was cut off and builds nothing, and x drops it', async () => {
  const shop = await openShop({ engine: false });
  shop.setState({ jobs: [], onlyErrands: true, errands: [PLAN] });
  const screen = mount(shop);
  await screen.press('s', 'x', 'enter');
  expect(screen.ran).toEqual([
    ['resumeErrand', { id: 'plan:1' }],
    ['skipStep', { step: 'plan:1' }],
  ]);
});
