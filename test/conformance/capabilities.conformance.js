// Puts a skill or a server in every place that `doctor` looks, and sees which of them the real CLI gives a worker.
import { appendFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, inject, test } from 'vitest';
import { harnessPaths } from '../../src/harness/adapters/places.ts';
import { PASS, scratch, until } from '../harness/runs.js';
import { HARNESSES } from './harnesses.js';
import { realRun } from './real-run.js';
import { addServer, SERVER } from './servers.js';

const name = inject('harness');

test.runIf(harnessPaths(name, '/'))(
  'a worker gets the tools, skills and servers that `doctor` says it does',
  async () => {
    const [marks, repository] = [scratch(), scratch()];
    const isStarted = (at) => existsSync(join(marks, `server${at}`));
    const { model, submit } = HARNESSES[name];
    // Some connect to their servers in the background.
    const once = async () => {
      await until(() => servers.every(({ unused }, at) => unused || isStarted(at))).catch(() => {});
      return submit(PASS);
    };
    const run = await realRun(name, {
      slot: { harness: name, model },
      turns: () => [once],
      checkout: repository,
      grants: { read: [SERVER], write: [marks] },
    });
    const { tools, skills, servers } = harnessPaths(name, repository);
    for (const [at, { path }] of skills.entries()) {
      const folder = resolve(run.cwd, path, `skill${at}`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(
        join(folder, 'SKILL.md'),
        `---\nname: skill${at}\ndescription: Knows trick ${at} well.\n---\nDo it.\n`,
      );
    }
    for (const [at, { path, keys }] of servers.entries()) addServer(resolve(run.cwd, path), keys, `server${at}`, marks);

    await run.supervise();

    const [request] = run.requests;
    const used = (places) => places.filter(({ unused }) => !unused);
    // A name alone may come from a listing of the folder. Codex gives no description.
    expect(skills.filter((_, at) => new RegExp(`trick ${at} well|- skill${at}: `).test(request))).toEqual(used(skills));
    expect(servers.filter((_, at) => isStarted(at))).toEqual(used(servers));
    expect(tools.filter((tool) => !new RegExp(`"(name|type)":"${tool}"`).test(request))).toEqual([]);
  },
);

test.runIf(name === 'claude')("the deny rules in the checkout's own settings hold in a lane", async () => {
  const checkout = scratch();
  mkdirSync(join(checkout, '.claude'));
  writeFileSync(join(checkout, '.claude/settings.local.json'), '{ "permissions": { "deny": ["Bash(touch:*)"] } }');
  const { shell, submit } = HARNESSES[name];
  const run = await realRun(name, {
    turns: () => [shell('touch denied'), shell('echo > allowed'), submit(PASS)],
    checkout,
  });
  await run.supervise();
  expect([run.read('denied'), run.read('allowed')]).toEqual([undefined, '\n']);
});

test.runIf(name === 'codex')("a lane is trusted if the checkout is, so the project's servers start", async () => {
  const [marks, checkout] = [scratch(), scratch()];
  const once = async () => {
    await until(() => existsSync(join(marks, 'own')));
    return HARNESSES[name].submit(PASS);
  };
  const run = await realRun(name, { turns: () => [once], checkout, grants: { read: [SERVER], write: [marks] } });
  appendFileSync(join(process.env.HOME, '.codex/config.toml'), `\n[projects."${checkout}"]\ntrust_level = "trusted"\n`);
  addServer(join(run.cwd, '.codex/config.toml'), ['mcp_servers'], 'own', marks);
  expect((await run.supervise()).outcome.kind).toBe('result');
});
