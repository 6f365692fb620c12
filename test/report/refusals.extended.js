import { expect, test } from 'vitest';
import { makeProject } from '../support/project.js';

test.for([
  [['metrics', '--by', 'colour'], '--by takes role, model, profile or step, not "colour".'],
  [['metrics', '--by', 'role', '--json'], 'Leave out --by.'],
  [['report', '--since', 'nowhere'], 'git knows none as "nowhere"'],
  [['report', '--markdown', '--open'], 'Leave out --out and --open.'],
  [['report', '--out', 'README.md'], "is no report of Pitwall's, and is left as it is"],
  [['report', '--out', '.pitwall'], 'is not a file'],
  [['report', '--out', 'missing/report.html'], 'There is no folder'],
])('%j is refused, and changes nothing', async ([argv, words]) => {
  const project = makeProject();

  expect(await project.pitwall(...argv)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(words) });
  expect(project.git('status', '--porcelain')).toBe('');
});

test('before any run there is a page, which a later report replaces, and no figure', async () => {
  const project = makeProject();

  expect((await project.pitwall('metrics')).stdout).toMatch(/^Nothing has run here yet/);
  expect((await project.pitwall('report', '--markdown')).stdout).toBe('No step has landed.');
  await project.pitwall('report', '--out', 'report.html');
  expect(project.read('report.html')).toContain('of 1 in the plan');
  project.write({ '.pitwall/STEPS.md': '## S1 — One\n\n## S2 — Two\n' });
  await project.pitwall('report', '--out', 'report.html');
  expect(project.read('report.html')).toContain('of 2 in the plan');
});
