import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Emulator } from '../components/emulator.js';
import { card, makeProject, PITWALL, slot, writeFiles } from '../support/project.js';

const SKILL = '---\nname: any\ndescription: Any.\n---\n';
const SECRET = 'sk-not-for-the-screen';
const server = { command: 'sh', args: ['-c', 'echo started >> $SANDBOX/servers'], env: { KEY: SECRET } };
const manifest = (...names) => JSON.stringify({ dependencies: Object.fromEntries(names.map((name) => [name, '1'])) });

/** The harnesses are backups that only tell their version, so that scripted workers do the work. */
function equipped({ home = {}, ...options }) {
  const models = { main: { primary: slot(), backup: { harness: 'claude' } }, tester: { backup: { harness: 'codex' } } };
  const project = makeProject({ config: { models }, ...options });
  const program = '#!/bin/sh\necho 1.0.0\n';
  writeFiles(project.sandbox, { 'bin/claude': program, 'bin/codex': program });
  writeFiles(project.env.HOME, home);
  project.env.PATH = [join(project.sandbox, 'bin'), process.env.PATH].join(delimiter);
  return project;
}

const suggested = (said) => [...said.matchAll(/The (?:skill|MCP server) (\S+)/g)].map(([, name]) => name);

test("`doctor` lists each harness's tools, skills and servers, says which workers lack, and starts none", async () => {
  const project = equipped({
    files: { '.agents/skills/group/deploy/SKILL.md': SKILL, '.agents/skills/README.md': 'Ours.' },
    home: {
      '.claude.json': `\ufeff{ // Mine.\r\n"mcpServers": { "docs\\u001b[2J": ${JSON.stringify(server)}, }, }`,
      '.claude/skills/pdf/SKILL.md': SKILL,
      'elsewhere/SKILL.md': SKILL,
      '.codex/skills/.system/hidden/SKILL.md': SKILL,
      '.codex/config.toml': `mcp_servers.off = { command = "x", enabled = false }\n[mcp_servers."my.db".env]\nKEY = "${SECRET}"`,
    },
  });
  symlinkSync(join(project.env.HOME, 'elsewhere'), join(project.env.HOME, '.codex/skills/linked'));
  project.write({ '.mcp.json': JSON.stringify({ mcpServers: { draft: server } }) });

  const { stdout, exitCode } = await project.pitwall('doctor');

  expect(stdout.match(/^· .*/gm)).toEqual([
    expect.stringMatching(/^· claude tools: Read, .*Bash/),
    '· claude skills: pdf (workers have no Skill tool)',
    '· claude MCP servers: docs; draft (not committed, so not in a lane)',
    expect.stringMatching(/^· codex tools: exec_command/),
    '· codex skills: deploy and linked',
    '· codex MCP servers: my.db; off (turned off)',
  ]);
  expect(stdout).not.toContain(SECRET);
  expect(exitCode, stdout).toBe(0);
  expect(project.noted('servers')).toEqual([]);
  expect(project.git('status', '--porcelain')).toBe('?? .mcp.json');
});

test('a broken file of a harness is named and not quoted, and the rest is still listed', async () => {
  const project = equipped({
    files: { '.mcp.json': JSON.stringify({ mcpServers: { ours: server } }), 'package.json': '{ "depend' },
    home: { '.claude.json': `{ "key": ${SECRET} }`, '.codex/config.toml': `key = ${SECRET}` },
  });

  const { stdout } = await project.pitwall('doctor');

  expect(stdout).toMatch(
    /MCP servers: ours\n! claude: .*\.claude\.json cannot be read[\s\S]*! codex: .*config\.toml cannot/,
  );
  expect(stdout).not.toContain(SECRET);
});

test.for([
  [{ 'web/package.json': manifest('svelte') }, ['@playwright/mcp', '@sveltejs/mcp', 'webapp-testing']],
  [{ 'pyproject.toml': 'dependencies = ["Django>=5", "psycopg[binary]"]' }, ['@bytebase/dbhub', 'webapp-testing']],
  [{ 'requirements.txt': '# next: flask\r\npymongo==4.1\r\n' }, ['mongodb-mcp-server']],
  [{ 'go.mod': 'module x\nrequire github.com/lib/pq v1.0.0\n' }, ['@bytebase/dbhub', 'gopls']],
  [{ 'Cargo.toml': 'description = "next big thing"', 'test/fixtures/package.json': manifest('vue') }, []],
])('suggestions fit %j', async ([files, names]) => {
  expect(suggested((await equipped({ files }).pitwall('doctor')).stdout)).toEqual(names);
});

test('a suggestion leaves out a harness that has the like, and comes once more when a manifest changes', async () => {
  const project = equipped({
    cards: [card('S1'), card('S2')],
    files: { 'package.json': manifest('vue') },
    home: { '.claude.json': JSON.stringify({ mcpServers: { browser: { args: ['@playwright/mcp'] } } }) },
    script: { 'S1:coder': { write: { 'package.json': manifest('vue', 'pg') } } },
  });
  const { stdout } = await project.pitwall('doctor');
  expect(stdout).toContain('@playwright/mcp would let codex use the pages in a browser (vue in package.json).');

  const { all } = await project.pitwall('run');

  expect(all).toMatch(/S1 +The MCP server @bytebase\/dbhub would let claude and codex .*\(pg in package.json\)/);
  expect(suggested(all)).toEqual(['@bytebase/dbhub']);
});

test("the user's own manifest brings its suggestion, committed or not, between steps or during one", async () => {
  const project = equipped({
    cards: ['S1', 'S2', 'S3', 'S4'].map((id) => card(id)),
    script: {
      'S4:coder': {
        write: { 'src/S4.txt': 'S4\n' },
        sh: 'cd $SANDBOX/shop && touch main.tf && git add main.tf && git commit -qm Cloud',
      },
    },
  });
  await project.pitwall('doctor');
  expect(suggested((await project.pitwall('run', '--until', 'S1')).all)).toEqual([]);
  project.sh('echo pymongo > requirements.txt && git add requirements.txt && git commit -qm Mongo');
  expect(suggested((await project.pitwall('run', '--until', 'S2')).all)).toEqual(['mongodb-mcp-server']);
  project.write({ 'go.mod': 'module x\n' });
  expect(suggested((await project.pitwall('run', '--until', 'S3')).all)).toEqual(['gopls']);
  expect(suggested((await project.pitwall('run')).all)).toEqual(['hashicorp/terraform-mcp-server']);
});

test("the dashboard's prompt shows the scan", async () => {
  const project = equipped({ home: { '.agents/skills/deploy/SKILL.md': SKILL } });
  const terminal = new Emulator([process.execPath, PITWALL], { cwd: project.dir, env: project.env });
  onTestFinished(() => terminal.close());
  await terminal.sees('s starts S1');

  terminal.press('/', 'doctor', 'enter');

  await terminal.sees('codex skills: deploy');
  expect(terminal.text).toContain('claude MCP servers: none');
});
