import { EXIT, UsageError } from '../../base/errors.ts';
import { giveOrder } from '../../engine/client.ts';
import { isStranded, keptName } from '../../engine/kept.ts';
import { openProject } from '../../engine/project.ts';
import { listKept } from '../../lanes/refs.ts';
import { makeBranch } from '../../lanes/repository.ts';
import type { About, Command } from '../command.ts';

export const about: About = {
  usage: '<name>',
  summary: 'Make kept work the starting point of its step',
  flags: { '--branch <branch>': 'put it on a new git branch instead' },
  changes: true,
  examples: ['restore S3', 'restore S3 --branch rescued'],
  page: 'undo.md',
};

export const run: Command = async ({ args: [name = ''], flags, io }) => {
  const project = await openProject(io.cwd);
  const work = (await listKept(project)).find(
    (each) => keptName(each) === name || (name.length >= 7 && each.commit.startsWith(name)),
  );
  if (!work) throw new UsageError(`No kept work is called "${name}". \`pitwall kept\` lists it.`);
  if (typeof flags.branch === 'string') {
    await makeBranch(project, flags.branch, work.commit);
    io.out(`The branch ${flags.branch} now holds that work.`);
  } else if (isStranded(work)) {
    throw new UsageError(`${name} was on a branch, tag or stash, and is no step's work. Add \`--branch NAME\`.`);
  } else io.out((await giveOrder(project, { type: 'restore', step: work.step, commit: work.commit })).text);
  return EXIT.done;
};
