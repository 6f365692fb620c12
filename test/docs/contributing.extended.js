import { appendFileSync, cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { makeProject, writeFiles } from '../support/project.js';
import { blocksIn, pathOf } from './pages.js';

const SOURCES = [
  'src',
  'components',
  'roles',
  'scripts',
  'state-templates',
  'package.json',
  'tsconfig.json',
  'VERSION',
];

test("CONTRIBUTING.md's role, command, harness and view each work with one file and at most one line", async () => {
  const project = makeProject({ config: { models: { main: { primary: { harness: 'mytool' } } } } });
  const copy = join(project.sandbox, 'pitwall');
  for (const path of SOURCES) cpSync(pathOf(path), join(copy, path), { recursive: true });
  symlinkSync(pathOf('node_modules'), join(copy, 'node_modules'));

  writeFiles(copy, { 'roles/licensing.md': blocksIn('markdown', ['CONTRIBUTING.md'])[0].text });
  for (const { text } of blocksIn('ts', ['CONTRIBUTING.md'])) {
    const path = /^\/\/ (.*)/.exec(text)[1];
    const [name, table] = [basename(path, '.ts'), join(copy, 'src/cli/table.ts')];
    writeFiles(copy, { [path]: text });
    if (path.includes('commands/'))
      writeFileSync(table, readFileSync(table, 'utf8').replace("'status'", `$&, '${name}'`));
    else appendFileSync(join(copy, dirname(path), 'all.ts'), `export { ${name} } from './${name}.ts';\n`);
  }
  const [{ text: view }] = blocksIn('tsx', ['CONTRIBUTING.md']);
  writeFiles(copy, { 'components/views/Gates.tsx': view });
  appendFileSync(join(copy, 'components/views/all.ts'), "export { gates } from './Gates.tsx';\n");
  await execa({ cwd: copy, preferLocal: true })`tsc`;
  await execa({ cwd: copy })`${process.execPath} scripts/build.js`;

  const result = { verdict: 'block', summary: 'Asked by mytool.', question: 'Which one?' };
  writeFiles(project.sandbox, {
    'bin/mytool': `#!/bin/sh\n[ "$1" = --version ] && exec echo 1.2.3\necho '${JSON.stringify(result)}'\n`,
  });
  project.env.PATH = `${project.sandbox}/bin:${project.env.PATH}`;
  const pitwall = async (...argv) =>
    (
      await execa(process.execPath, [join(copy, 'dist/pitwall.js'), ...argv], {
        ...project.options,
        reject: false,
        all: true,
      })
    ).all;

  expect(await pitwall('count')).toBe('1 cards');
  expect(await pitwall('--help')).toMatch(/count +Count the cards/);
  expect(await pitwall('roles', 'licensing')).toContain('A change adds a dependency');
  expect(await pitwall('run')).toContain('Which one?');
  const { VIEWS } = await import(join(copy, 'components/key-table.ts'));
  expect(VIEWS[7].name).toBe('gates');
});
