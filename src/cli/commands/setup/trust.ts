import { EXIT, UsageError } from '../../../base/errors.ts';
import { openProject } from '../../../engine/project.ts';
import { isTrusted } from '../../../engine/trust.ts';
import { trustOffer } from '../../../trust/offer.ts';
import { recordTrust } from '../../../trust/record.ts';
import { defineCommand } from '../../command.ts';
import { canAsk, confirm, describeOffer } from '../../confirm.ts';

export const command = defineCommand({
  summary: 'Show what this project would run, and allow it',
  details: 'A clone or a copy runs nothing until then.',
  flags: { '--yes': 'trust it without asking' },
  changes: true,
  examples: ['trust', 'trust --yes'],
  page: 'trust.md',
  async run({ flags, io }) {
    const project = await openProject(io.cwd);
    const offer = await trustOffer(project);
    io.out(describeOffer(offer));
    if (isTrusted(project)) {
      io.out('You trust this project already.');
      return EXIT.done;
    }
    if (!flags.yes && !canAsk(io)) throw new UsageError('It is not trusted yet. `pitwall trust --yes` says yes.');
    if (!(await confirm(io, offer, flags.yes))) {
      io.err('It is not trusted, so nothing will run for it.');
      return EXIT.failed;
    }
    recordTrust(project);
    io.out('You now trust this copy of the project.');
    return EXIT.done;
  },
});
