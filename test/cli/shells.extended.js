import { spawn } from '@lydell/node-pty';
import { expect, onTestFinished, test } from 'vitest';
import { card, makeProject, PITWALL, until, writeFiles } from '../support/project.js';

const STARTUP = { bash: '.bashrc', zsh: '.zshrc', fish: '.config/fish/config.fish' };

// What is typed, with a Tab at each tab, and the command that it becomes.
const LINES = {
  'rewi\tS2\t': 'rewind S2-b',
  'completion f\t': 'completion fish',
  'metrics --by=mo\t': 'metrics --by=model',
  'import READ\t--dry\t': 'import README.md --dry-run',
  'ask debug\t"two words" --step S1\t': 'ask debugger two words --step S1',
  'backup coder al\t': 'backup coder always',
};

test.each(Object.keys(STARTUP))('%s completes at a real prompt', async (shell) => {
  const project = makeProject({ cards: [card('S1', { title: 'A $(touch ran): `touch ran`' }), card('S2-b')] });
  const { sandbox, env } = project;
  const noting = `#!/bin/sh\n[ "$3" = --words ] && exec '${process.execPath}' '${PITWALL}' "$@"\necho "$*" >> "$SANDBOX/typed"\n`;
  writeFiles(sandbox, { 'bin/pitwall': noting });
  writeFiles(env.HOME, { [STARTUP[shell]]: `${(await project.pitwall('completion', shell)).stdout}\n` });

  const terminal = spawn(shell, ['-i'], {
    cwd: project.dir,
    env: { ...env, TERM: 'xterm', PATH: `${sandbox}/bin:${env.PATH}` },
  });
  onTestFinished(() => terminal.kill('SIGKILL'));
  // fish waits for the terminal to say what it is.
  terminal.onData((text) => /\[0?c/.test(text) && terminal.write('\x1b[?62c'));
  for (const [at, line] of Object.keys(LINES).entries()) {
    terminal.write(`pitwall ${line}\r`);
    await until(() => project.noted('typed').length > at, line);
  }

  expect(project.noted('typed')).toEqual(Object.values(LINES));
  expect(project.has('ran')).toBe(false);
});
