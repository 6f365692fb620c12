import { join } from 'node:path';
import { EXIT } from '../../../base/errors.ts';
import { MEMORY_FOLDER } from '../../../base/project.ts';
import { listOf } from '../../../base/text.ts';
import { initialise } from '../../../init/initialise.ts';
import { defineCommand } from '../../command.ts';
import { confirm, describeOffer } from '../../confirm.ts';

const NEXT = `Next:
  1. Write a card for each step in ${MEMORY_FOLDER}/STEPS.md, which shows how.
  2. Run "pitwall check" to see how they are read.
  3. Run "pitwall" for the dashboard, or "pitwall run" for plain lines.`;

export const command = defineCommand({
  summary: 'Write .pitwall/, proposing setup, gates and models',
  details: 'It overwrites nothing, and trusts the project.',
  flags: { '--yes': 'take the proposal without asking' },
  changes: true,
  standalone: true,
  examples: ['init', 'init --yes'],
  page: 'settings.md#what-init-proposes',
  async run({ flags, io }) {
    const done = await initialise(io.cwd, async (offer) => {
      io.out(describeOffer(offer));
      return confirm(io, offer, flags.yes);
    });
    if (!done) {
      io.err(`\n${MEMORY_FOLDER}/ was not written, and nothing was trusted.`);
      return EXIT.failed;
    }
    const { written, notes } = done;
    if (written.length > 0) io.out([`Wrote ${listOf(written)} in ${MEMORY_FOLDER}/.`, ...notes, NEXT].join('\n\n'));
    else {
      const memoryDir = join(io.cwd, MEMORY_FOLDER);
      io.out(`${memoryDir} is already set up, so nothing was changed. "pitwall check" shows how it is read.`);
      for (const note of notes) io.out(note);
    }
    return EXIT.done;
  },
});
