import { expect, test } from 'vitest';
import { mount, openShop } from './mount.jsx';
import { STEPS } from './shop.js';

const slot = (model) => ({ harness: 'builtin', model: `local/${model}` });

test('a council is a station of its own, with what each member has said, and Tab visits each member', async () => {
  const shop = await openShop();
  const vote = { debate: true, why: 'It is a format.' };
  const draft = { run: 'r9', result: { verdict: 'pass', summary: 'Keep cents.' } };
  const members = ['ada', 'bo', 'cy'].map((model, at) => ({ slot: slot(model), vote, draft: at ? undefined : draft }));
  const drafting = (seat) => ({
    ...shop.job.runs[0],
    ...{ id: `seat${seat}`, role: 'coder', slot: members[seat - 1].slot, seat, sitting: 'draft' },
  });
  const council = { role: 'coder', card: 'any', at: 1, sitting: 'draft', members };
  shop.setState({ jobs: [{ ...shop.job, handoffs: [], council, runs: [drafting(2), drafting(3)] }] });
  const screen = mount(shop);
  await screen.sees(
    /● Council .* ○ Coder[\s\S]*✓ ada +drafted: Keep cents\.[\s\S]*● bo +voted to meet: It is a format\./,
  );
  for (const shown of ["Coder's draft · builtin local/bo", "Coder's draft · builtin local/cy", '╭ Steps']) {
    await screen.press('tab');
    await screen.sees(shown);
  }
});

test("under auto the loop is triage's route, with its reasons, and the gates follow all who write", async () => {
  const shop = await openShop();
  shop.write('.pitwall/STEPS.md', STEPS.replace(/^## S[34] .*/gm, '$&\n**Profile:** auto'));
  const route = {
    kind: 'bug',
    card: 'any',
    stages: [{ role: 'coder', repairs: true }, { role: 'test-writer', beside: true }, { role: 'reviewer' }],
    reasons: [{ role: 'security', why: 'its draw was low' }],
  };
  shop.setState({ jobs: [{ ...shop.job, route }] });
  const screen = mount(shop, { height: 50 });
  await screen.sees(/✓ Triage ─*▸ ○ Coder +\+ +○ Test Writer ─*▸ ✓ Gates ─*▸ ● Reviewer/);
  await screen.sees(/out +Security, as its draw was low/);
  await screen.press('down', 'W', 't');
  await screen.sees(/○ Triage .* ○ The roles it picks/);
  expect(screen.ran).toEqual([
    ['explain', { step: 'S4' }],
    ['traceJob', { id: 'S4' }],
  ]);
});

test('a side task shows on its step, and is no part of the conversation', async () => {
  const shop = await openShop();
  const parts = [{ role: 'researcher' }];
  shop.setState({
    errands: [{ id: 'side:1', kind: 'ask', text: 'Which parser?', at: 1, parts, about: 'S3', by: 'coder' }],
  });
  const screen = mount(shop);
  await screen.sees('side:1 · A side task for S3');
  await screen.press('down', 'down', 'down');
  await screen.sees('The Coder asked the Researcher: Which parser?');
  await screen.press('2');
  await screen.sees('Type to talk to Main');
});
