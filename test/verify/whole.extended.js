import { describe, expect, test } from 'vitest';
import { oneTry, toldTo } from '../gates/stories.js';
import { asks, messageOf, succeeds } from '../repositories/stories.js';
import { card, makeProject } from '../support/project.js';

const step = (sh, { write = { 'src/app.js': 'app\n' }, result, ...options } = {}) =>
  oneTry({ profile: 'quick', gates: ['true'], script: { coder: { write, sh, result } }, ...options });

describe('a rename across the scope', () => {
  const files = {
    'src/old.md': 'How to refund.\n',
    'lib/in.md': 'How to pay.\n',
    'src/long.md': 'First part.\nSecond part.\nThird part.\n',
  };

  test.for([
    ['out of it', 'git mv src/old.md lib/new.md', ['lib/new.md', 'src/old.md']],
    ['into it', 'git mv lib/in.md src/new.md', ['lib/in.md', 'src/new.md']],
    [
      'in pieces',
      'mkdir -p lib; head -1 src/long.md > lib/a.md; sed -n 2p src/long.md > lib/b.md; tail -1 src/long.md > lib/c.md; rm src/long.md',
      ['lib/a.md', 'lib/c.md', 'src/long.md'],
    ],
    ['with the text rewritten', 'rm src/old.md; echo Other > lib/old.md', ['lib/old.md', 'src/old.md']],
  ])('%s is a question though the gates are green, and lands whole on a yes', async ([, sh, paths]) => {
    const project = step(sh, { files });
    await succeeds(project, 'answer', (await asks(project, 'scope')).id, 'widen');
    await succeeds(project, 'run');
    expect(project.git('show', '--no-renames', '--name-only', '--format=').split('\n')).toEqual(
      expect.arrayContaining(paths),
    );
    expect(project.roles).toEqual(['coder']);
  });

  test('goes back to the Coder after a no, and is not asked about again', async () => {
    const project = step('git mv src/old.md lib/new.md', { files });
    await succeeds(project, 'answer', (await asks(project, 'scope')).id, 'refuse');
    expect((await asks(project, 'limit')).text).toContain('one half is out of scope');
  });
});

describe('half of a change', () => {
  test('in a submodule goes back, and is kept', async () => {
    const project = step('echo half > lib/lib.txt');
    project.sh(`git init -q ../lib; (cd ../lib; echo old > lib.txt; git add -A; git commit -qm Lib)
      git -c protocol.file.allow=always submodule add -q $SANDBOX/lib lib; git commit -qm Submodule`);
    expect((await asks(project, 'limit')).text).toContain('lib/lib.txt: inside a submodule');
    expect(project.sh(`cat ${project.evidenceDir}/set-aside/S1/*/lib/lib.txt`)).toBe('half');
  });

  test('in a submodule that is not checked out goes back too', async () => {
    const project = step('echo half > lib/new.txt');
    project.sh(`git init -q ../lib; git -C ../lib commit -q --allow-empty -m Lib
      git -c protocol.file.allow=always submodule add -q $SANDBOX/lib lib; git commit -qm Submodule; git submodule -q deinit lib`);
    expect((await asks(project, 'limit')).text).toContain('lib/new.txt: inside a submodule');
  });

  test('in an ignored folder that the rest uses goes back', async () => {
    const write = { 'src/app.js': "require('./build/tool');\n", 'src/build/tool.js': '' };
    const project = step('true', { write, files: { '.gitignore': 'build/\n', 'src/old.js': '' } });
    expect((await asks(project, 'limit')).text).toContain('src/build/tool.js: ignored by git');
  });

  test('that a file was moved into goes back, unless git was told to track it there', async () => {
    const options = { targets: ['src', 'build'], files: { '.gitignore': 'build/\n', 'src/ship.sh': 'true\n' } };
    expect((await asks(step('mkdir build; mv src/ship.sh build', options), 'limit')).text).toContain('build/ship.sh');

    const told = step('mkdir build; git mv src/ship.sh build', options);
    await succeeds(told, 'run');
    expect(told.git('ls-files', 'build')).toBe('build/ship.sh');
  });

  test('in an ignored file goes before the Reviewer, and the message does not claim it', async () => {
    const project = step('echo {} > local.json', {
      files: { '.gitignore': 'local.*\n' },
      result: { commit: 'Add app and local.json' },
    });
    await succeeds(project, 'run');
    expect(toldTo(project, 'reviewer')).toMatch(
      /not part of it.*local\.json \(ignored by git\)[\s\S]*S1\.M1: local\.json/,
    );
    expect(messageOf(project)).not.toContain('local.json');
  });

  test('in the checkout goes back if the worker names it, and otherwise before the Reviewer', async () => {
    const named = step('echo half > $SANDBOX/shop/README.md; echo Wrote $SANDBOX/shop/README.md');
    expect((await asks(named, 'limit')).text).toContain("README.md: in the user's checkout");

    const silent = step('mkdir $SANDBOX/shop/src; echo half > $SANDBOX/shop/src/other.js');
    await succeeds(silent, 'run');
    expect(toldTo(silent, 'reviewer')).toContain('S1.M1: src/other.js');
  });

  test('is not suspected in what a build or a test run leaves', async () => {
    const sh = 'mkdir dist coverage .cache; touch dist/app.js coverage/index.html .cache/a.json run.log';
    const project = step(sh, { files: { '.gitignore': 'dist/\ncoverage/\n.cache/\n*.log\n' } });
    await succeeds(project, 'run');
    expect(project.roles).toEqual(['coder']);
  });
});

describe("agents' files and installed dependencies", () => {
  const litter = [
    '.claude/settings.local.json',
    '.serena/project.yml',
    '.aider.chat.history.md',
    'web/node_modules/a/index.js',
    'env/pyvenv.cfg',
    'env/lib/a.py',
    'vendor/composer/installed.json',
    'vendor/autoload.php',
    'shop.egg-info/PKG-INFO',
  ];
  const write = Object.fromEntries(['note.txt', '.claude/commands/ship.md', ...litter].map((path) => [path, 'x\n']));
  const landed = async (options) => {
    const project = makeProject({ script: { coder: { write } }, ...options });
    await succeeds(project, 'run');
    return project.filesOf().filter((path) => !path.startsWith('.pitwall/'));
  };

  test('do not land from a card that may change anything', async () => {
    expect(await landed()).toEqual(['note.txt']);
  });

  test.for([
    ['the project tracks the folder', { files: { '.claude/settings.json': '{}' } }],
    ['the card names it', { cards: [card('S1', { todo: ['Add `.claude/commands/ship.md`'] })] }],
  ])('land if %s', async ([, options]) => {
    expect(await landed(options)).toEqual(['.claude/commands/ship.md', 'note.txt']);
  });
});
