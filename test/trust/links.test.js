import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readUserFile, writeAtomic } from '../../src/base/files/files.ts';
import { surveyProject } from '../../src/gates/calls/survey.ts';
import { openProject } from '../../src/project/open.ts';
import { makeProject } from '../support/project.js';

test('a tracked link is not followed out of the repository, though the user’s own is', async () => {
  const project = makeProject();
  project.sh(`mkdir ../away; echo mine > ../away/file; ln -s ../away/file file; ln -s "$SANDBOX/away" folder
    ln -s ../away/new dangling; ln -s .git/config settings; ln -s own chain; ln -s README.md inside
    ln -s .pitwall/../../away/file roundabout; ln -s loop loop; git add -A; ln -s ../away/file own`);
  await openProject(project.dir);
  const at = (path) => join(project.dir, path);

  for (const path of ['file', 'folder/file', 'folder/new', 'dangling', 'settings', 'chain', 'roundabout']) {
    const refusal = `${at(path.split('/')[0])}:1: Git tracks this link`;
    expect(() => readUserFile(at(path)), path).toThrow(refusal);
    expect(() => writeAtomic(at(path), 'theirs'), path).toThrow(refusal);
  }
  expect(() => readUserFile(at('loop'))).toThrow('cannot be read');
  expect([readUserFile(at('own')), readUserFile(at('inside'))]).toEqual(['mine\n', '# Shop\n']);
  const survey = await surveyProject(project.dir);
  expect([survey.has('file'), survey.read('file'), survey.read('own')]).toEqual([false, '', 'mine\n']);

  project.sh(`ln -s ../away/file .README.md.${process.pid}.tmp`);
  writeAtomic(at('README.md'), 'theirs');
  expect(project.sh('ls ../away; cat ../away/file')).toBe('file\nmine');
});

test('a .pitwall that is such a link opens no project', async () => {
  const project = makeProject();
  project.sh('git rm -rq --cached .pitwall; mv .pitwall ../notes; ln -s ../notes .pitwall; git add .pitwall');
  await expect(openProject(project.dir)).rejects.toThrow('.pitwall:1: Git tracks this link');
});
