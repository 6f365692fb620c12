import { expect, test } from 'vitest';
import { makeProject } from '../../support/project.js';
import { asks, ends, meanwhile, quick, succeeds } from '../stories.js';

const KEYS = {
  ssh: `ssh-keygen -q -t ed25519 -N '' -f ~/key
    echo "test@example.invalid $(cat ~/key.pub)" > ~/signers
    git config gpg.format ssh; git config user.signingKey ~/key; git config gpg.ssh.allowedSignersFile ~/signers`,
  gpg: "gpg -q --batch --passphrase '' --quick-generate-key 'Test <test@example.invalid>' ed25519 sign",
};

test.each(Object.keys(KEYS))(
  'landings and rewinds are signed with %s, and a key that fails costs no run',
  async (kind) => {
    const project = makeProject({ cards: [quick('S1')], script: { coder: { waitFor: 'work' } } });
    project.sh(KEYS[kind]);
    project.sh('for key in commit.gpgSign log.showSignature merge.verifySignatures; do git config $key true; done');
    const loseKey = () => project.sh('git config --add user.signingKey /lost');
    const findKey = () => project.sh('git config --unset user.signingKey /lost');

    loseKey();
    expect(await ends(2, project.pitwall('run'))).toContain('signing fails');
    expect(project.calls).toEqual([]);
    findKey();

    const changed = await asks(project, 'repository', meanwhile(project, loseKey));
    await succeeds(project, 'answer', changed.id, 'keep');
    expect((await asks(project, 'landing')).text).toContain('Git could not commit it');
    findKey();
    await succeeds(project, 'run');
    await succeeds(project, 'rewind', 'S1');

    expect(project.git('log', '--no-show-signature', '--format=%G? %s')).toBe(
      'G Take back "Step S1"\nG Step S1\nN Start',
    );
    expect(project.roles).toEqual(['coder']);
  },
);
