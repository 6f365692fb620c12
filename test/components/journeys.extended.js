// The built program in a real pseudo-terminal, over a real engine. Only the workers are scripted.
import { expect, test } from 'vitest';
import { card, makeProject, slot } from '../support/project.js';
import { paste } from './emulator.js';
import { openDashboard, replies } from './open.js';

function expectRestored({ terminal, bytes }) {
  expect(terminal.buffer.active.type).toBe('normal');
  expect(terminal.modes).toMatchObject({ bracketedPasteMode: false, mouseTrackingMode: 'none', wraparoundMode: true });
  expect(bytes.lastIndexOf('\x1b[?25h')).toBeGreaterThan(bytes.lastIndexOf('\x1b[?25l'));
}

const models = { main: { primary: slot(), backup: slot('spare') } };

test('start, focus the worker, pause, quit, reopen, resize and resume', async () => {
  const project = makeProject({ script: { coder: { write: { 'src/a.txt': 'a\n' }, waitFor: 'go' } } });
  const first = openDashboard(project, { env: { CI: 'true' } });
  await first.sees('s starts S1');
  first.press(paste('s\r'));
  await replies(first, 'never taken as keys');
  expect(project.enginePid).toBeUndefined();

  first.press('s');
  await first.sees('Waiting for go.');
  first.press('tab', 'i', 'Keep it small', 'enter');
  await replies(first, 'from the next launch');
  await first.sees('Worker');
  first.press('p');
  await first.sees('◐ pausing');
  project.release('go');
  await first.sees('‖ paused');
  first.press('q');
  expect(await first.exited).toMatchObject({ exitCode: 0 });
  expectRestored(first);
  expect(first.bytes).not.toContain('\x1b[2J');

  const second = openDashboard(project);
  await second.sees(/‖ paused[\s\S]*N1 +The user's note: Keep it small[\s\S]*✓ Coder/);
  second.resize(50, 12);
  await second.sees('Too small: 50×12');
  second.resize(80, 24);
  await second.sees(() => second.lines[23].includes('s resume') && second.lines[2].length === 80);
  second.press('s');
  await second.sees('The plan is finished');
  expect(project.landed()).toHaveLength(1);
  second.press('d');
  await second.sees(/src\/a\.txt[\s\S]*1 \+ a/);
});

test('switch a model, then authorize a backup when it fails, with a second dashboard watching', async () => {
  const project = makeProject({
    config: { models, allow: { harnesses: ['scripted'] } },
    script: { broken: { exit: 1 } },
  });
  project.write({ '.pitwall/config.yaml': `# Ours.\n${project.read('.pitwall/config.yaml')}` });
  const [terminal, other] = [openDashboard(project), openDashboard(project)];
  await Promise.all([terminal.sees('s starts S1'), other.sees('s starts S1')]);
  terminal.press(']', 'm', 'enter', 'scripted broken', 'enter');
  await replies(terminal, "Coder's primary is now scripted broken. It applies at the next launch.");
  expect(project.read('.pitwall/config.yaml')).toMatch(/^# Ours\.\n/);

  terminal.press('1', 's');
  await Promise.all([terminal, other].map((each) => each.sees("Needs you · S1 · Coder's model failed")));
  await terminal.sees(() => terminal.title === '(!) shop: needs you 0/1 · pitwall');
  expect(terminal.bells).toBe(1);
  terminal.press('!', 'down', 'Only for today', 'enter');
  await other.sees('The plan is finished');
  expect(project.calls.findLast(({ role }) => role === 'coder').model).toBe('spare');
  terminal.press('6');
  await terminal.sees(/your authorization[\s\S]*Only for today/);
});

test('closing the terminal stops no work, and a dead engine is resumed with s', async () => {
  const project = makeProject({ script: { coder: { write: { 'a.txt': 'a\n' }, waitFor: 'go' } } });
  const first = openDashboard(project);
  await first.sees('s starts S1');
  first.press('s');
  await project.reached('go');
  first.child.destroy();
  await first.exited;

  const second = openDashboard(project);
  await second.sees('● running');
  process.kill(project.enginePid, 'SIGKILL');
  await second.sees('The engine died.');
  second.press('s');
  await second.sees('● running');
  project.release('go');
  await second.sees('The plan is finished');
  expect(project.roles).toEqual(['coder', 'reviewer', 'tester']);
});

test('the editor gets the terminal and gives it back, and emoji bend no border', async () => {
  const project = makeProject({ cards: [card('S1', { title: 'Receipts 🧾 領収書' })] });
  const EDITOR = `ask() { printf 'Title? '; read title; printf '\\n## S2 — %s\\n' "$title" >> "$1"; }; ask`;
  const terminal = openDashboard(project, { env: { EDITOR } });
  await terminal.sees('s starts S1');
  const row = terminal.terminal.buffer.active.getLine(3);
  expect(row.getCell(99).getChars()).toBe('│');
  terminal.press('e');
  await terminal.sees('Title?');
  terminal.press('Vouchers', 'enter');
  await terminal.sees('○ S2 Vouchers');
  await terminal.close();
  expectRestored(terminal);
});

test('a key pressed twice starts one editor, and a signal meanwhile ends the dashboard after it', async () => {
  const project = makeProject();
  const EDITOR = `ask() { echo started >> "$SANDBOX/editors"; kill $PPID; printf 'Title? '; read title; }; ask`;
  const terminal = openDashboard(project, { env: { EDITOR } });
  await terminal.sees('s starts S1');
  terminal.press('e', 'e');
  await terminal.sees('Title?');
  terminal.press('enter');
  await terminal.exited;
  expect(project.noted('editors')).toEqual(['started']);
  expectRestored(terminal);
});

test('in an empty folder it offers git and the settings, and a no writes nothing', async () => {
  const project = makeProject();
  project.sh('rm -rf .git .pitwall README.md');
  const refused = openDashboard(project);
  await refused.sees('❯ Run git init');
  refused.press('down', 'enter');
  expect(await refused.exited).toMatchObject({ exitCode: 0 });
  expectRestored(refused);
  expect(project.sh('ls -A')).toBe('');

  const terminal = openDashboard(project);
  await terminal.sees('❯ Run git init');
  terminal.press('enter');
  await terminal.sees('❯ Write .pitwall/ here');
  terminal.press('enter');
  await terminal.sees(/No model is set yet[\s\S]*enter +Choose a model/);
  expect(project.git('log', '--format=%s')).toBe('Start the project');
  expect(project.has('.pitwall/config.yaml')).toBe(true);
  await terminal.close();
  expectRestored(terminal);
});

test('a screen reader gets labelled lines one after the other, and Ctrl+L repeats them', async () => {
  const terminal = openDashboard(makeProject(), { env: { INK_SCREEN_READER: 'true' } });
  await replies(terminal, 'selected: to do: S1');
  await replies(terminal, 'Loop: to do: Coder');
  await replies(terminal, 'shop · main Status: idle. 0 of 1 steps done.');
  terminal.press('3');
  await replies(terminal, 'No worker has run yet.');
  expect(terminal.bytes.split('shop · main')).toHaveLength(2);
  terminal.press('\x0c');
  await terminal.sees(() => terminal.bytes.split('shop · main').length === 3);
  expect(terminal.terminal.buffer.active.type).toBe('normal');
  expect(terminal.bytes).not.toMatch(/[─-◗]|\p{Cc}\[\d*[HKm]/u);
});
