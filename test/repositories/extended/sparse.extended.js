import { describe, expect, test } from 'vitest';
import { makeProject } from '../../support/project.js';
import { land, makeRepository, moveOf, NEW_GIT, WITH_NEW_GIT } from '../moves.js';
import { quick, succeeds, uncommitted } from '../stories.js';

const FILES = { 'src/a': 'a\n', 'other/o': 'o\n', '.gitignore': '.env\n' };

describe.each([['the usual git', {}], ...(NEW_GIT ? [['a new git', WITH_NEW_GIT]] : [])])('with %s', (_, env) => {
  test.each([
    ['--cone --no-sparse-index src', ''],
    ['--cone --sparse-index src', ''],
    ['--cone --sparse-index src .pitwall/roles', ''],
    ['--cone --sparse-index apps/shop/src', 'apps/shop'],
    ['--cone --sparse-index elsewhere', 'apps/[shop]'],
    [`--no-cone /src/ /.pitwall/ '!*.md' '!*.yaml'`, ''],
  ])('memory stays in a checkout made sparse by %s', async (patterns, subfolder) => {
    const project = makeProject({ cards: [quick('S1'), quick('S2')], files: FILES, env, subfolder });
    project.sh(`cp -r .pitwall $SANDBOX/memory; git rm -rq .pitwall; git commit -qm "No memory yet"
      cd "${project.root}"; git sparse-checkout set ${patterns}
      mkdir -p "${project.dir}/other"; cd "${project.dir}"; cp -r $SANDBOX/memory .pitwall; echo mine > other/.env`);
    expect((await project.pitwall('doctor')).all).toMatch(/The next landing adds \S*\.pitwall\/ to its patterns/);
    await succeeds(project, 'decide', 'Prices are cents', 'Never floats.');

    await succeeds(project, 'run');

    expect(project.landed()).toEqual(['No memory yet', 'Step S1', 'Step S2']);
    expect(project.read('.pitwall/DECISIONS.md')).toContain('Never floats.');
    expect(project.read('other/.env')).toBe('mine\n');
    expect(project.has('other/o')).toBe(false);
    expect(project.git('status', '-s', '-uno')).toBe('');
    expect((await project.pitwall('doctor')).all).not.toContain('sparse');
    // Git warns of patterns that are no cone.
    expect(project.sh('git sparse-checkout reapply 2>&1')).not.toContain('warning');
    expect(project.read('.pitwall/STEPS.md')).toContain('[x] [S2.D1]');
  });

  test('memory that was committed before, and put back by hand, stays too', async () => {
    const project = makeProject({ cards: [quick('S1')], files: FILES, env });
    project.sh(
      'cp -r .pitwall $SANDBOX/memory; git sparse-checkout set --sparse-index src; cp -r $SANDBOX/memory .pitwall',
    );

    await succeeds(project, 'run');

    expect(project.sh('git ls-files -v .pitwall | cut -c1 | uniq; ls .pitwall/*.md; git status -s')).toBe(
      'H\n.pitwall/DECISIONS.md\n.pitwall/STEPS.md',
    );
  });

  test.each(['--sparse-index', '--no-sparse-index'])(
    'a move outside the cone is taken back whole (%s)',
    async (kind) => {
      const project = makeRepository({ files: { ...FILES, 'other/gone': 'g\n' }, env });
      const move = moveOf(project, 'echo new | tee src/a other/o > other/added; rm other/gone');
      project.sh(`git sparse-checkout set --cone ${kind} src .pitwall; : > .git/refs/heads/main.lock`);
      const everything = () => project.sh('git ls-files -v --stage; git status -s; ls; cat src/a');
      const before = everything();

      expect(await land(project, move)).toContain('main.lock');
      expect(everything()).toBe(before);

      project.sh('rm .git/refs/heads/main.lock');
      expect(await land(project, move)).toBeUndefined();
      expect([project.has('other'), uncommitted(project)]).toEqual([false, '']);
    },
  );
});
