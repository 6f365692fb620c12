import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { programCommand } from '../../src/base/package.ts';
import { makeProject, writeFiles } from '../support/project.js';

const KEY = 'q7Zt41mKx09WbVe2LdA8';

/** In one of the programs, a call of `fs` on a certain file fails as a bug would. */
function projectWithBug(program, call, file, when = 'fail()') {
  const project = makeProject({ env: { SHOP_API_KEY: KEY } });
  writeFiles(project.sandbox, {
    'bug.cjs': `
      const fs = require('node:fs');
      const real = fs.${call};
      const fail = () => { throw new TypeError('a bug near ${KEY}'); };
      fs.${call} = (path, ...rest) => {
        if (process.argv[1].endsWith('${program}.js') && String(path).endsWith('${file}')) ${when};
        return real(path, ...rest);
      };`,
  });
  project.env.NODE_OPTIONS = `--require ${join(project.sandbox, 'bug.cjs')}`;
  return project;
}

function logNamedIn(message) {
  expect(message).toContain('Unexpected error: a bug near [redacted]');
  expect(message).not.toContain('    at ');
  const log = readFileSync(/Its stack is in (\S+)/.exec(message)[1], 'utf8');
  expect(log).toContain('TypeError: a bug near [redacted]');
  return log;
}

/** The frame must name a line of the source that holds this code. */
function expectFrame(log, name, file, code) {
  const [, line] = new RegExp(`at ${name} \\(${file}:(\\d+):\\d+\\)`).exec(log) ?? expect.fail(log);
  expect(readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8').split('\n')[line - 1]).toContain(code);
}

test.each([
  ['a command', 'pitwall', 'status'],
  ['the engine', 'engine', 'run'],
])('a bug in %s names a log with the stack as the source has it', async (_, program, command) => {
  const { exitCode, stderr } = await projectWithBug(program, 'readFileSync', 'roles.json').pitwall(command);
  expect(exitCode).toBe(1);
  expectFrame(logNamedIn(stderr), 'readBuilt', 'src/base/package.ts', 'readFileSync');
});

test('so does one that nothing catches', async () => {
  const project = projectWithBug('pitwall', 'readFileSync', 'roles.json', 'process.nextTick(fail)');
  const { exitCode, stderr } = await project.pitwall('status');
  expect(exitCode).toBe(1);
  logNamedIn(stderr);
});

test('a bug in an effect becomes a question that names the log', async () => {
  const project = projectWithBug('engine', 'writeFileSync', 'assignment.md');
  await project.pitwall('run');
  const [{ text }] = (await project.status()).questions;
  expect(logNamedIn(text)).toMatch(/at prepareRun \(src\/harness\/\S+\.ts:\d+:\d+\)/);
});

test.each(['worker', 'acp'])("a bug in %s.js is a crash that names the run's own log", async (program) => {
  const project = projectWithBug(program, 'readFileSync', 'request.json');
  const [node, ...args] = [...programCommand(program), join(project.sandbox, 'request.json')];
  const { stdout } = await execa(node, args, { ...project.options, stderr: { file: join(project.sandbox, 'stderr') } });
  const { failure } = JSON.parse(stdout).outcome;
  expect(failure.class).toBe('crash');
  expectFrame(logNamedIn(failure.message), 'serveRun', 'src/harness/own-program.ts', 'readFileSync');
});

test('bad input is no bug, and logs nothing', async () => {
  const { exitCode, stderr } = await makeProject({ config: { lanes: 'many' } }).pitwall('status');
  expect(exitCode).toBe(2);
  expect(stderr).not.toContain('stack');
});
