import { existsSync } from 'node:fs';
import { EXIT, UsageError } from '../../base/errors.ts';
import { shortHash } from '../../base/format.ts';
import { oneLine } from '../../base/text.ts';
import { giveOrder } from '../../engine/client.ts';
import { readFiles } from '../../engine/files.ts';
import { isStranded, isUnlanded } from '../../engine/kept.ts';
import { openProject } from '../../engine/project.ts';
import { setAsideDir } from '../../lanes/ignored.ts';
import { CANDIDATE, type KeptWork, listKept } from '../../lanes/refs.ts';
import { makeBranch } from '../../lanes/repository.ts';
import { cardOf } from '../../policy/files.ts';
import type { Command } from '../command.ts';
import { table } from '../print.ts';

const nameOf = ({ step, name }: KeptWork): string => (name === CANDIDATE ? step : name);

export const kept: Command = async ({ args: [id], io }) => {
  const project = await openProject(io.cwd);
  const { plan } = readFiles(project);
  const all = (await listKept(project)).filter((work) =>
    id ? work.step === id : cardOf(plan, work.step)?.status !== 'done' || isUnlanded(work),
  );
  const rows = all.map((work) => [
    nameOf(work),
    shortHash(work.commit),
    new Date(work.at).toLocaleString('sv').slice(0, 16),
    oneLine(work.subject, 200),
  ]);
  io.out(
    rows.length > 0
      ? `${table(rows)}\n\n\`git show COMMIT\` shows one, and \`pitwall restore NAME\` brings it back.`
      : `No ${id ? `work on ${id}` : 'unlanded work'} is kept.`,
  );
  if (existsSync(setAsideDir(project))) io.out(`Ignored files that workers added are in ${setAsideDir(project)}.`);
  return EXIT.done;
};

export const restore: Command = async ({ args: [name = ''], flags, io }) => {
  const project = await openProject(io.cwd);
  const work = (await listKept(project)).find(
    (each) => nameOf(each) === name || (name.length >= 7 && each.commit.startsWith(name)),
  );
  if (!work) throw new UsageError(`No kept work is called "${name}". \`pitwall kept\` lists it.`);
  if (typeof flags.branch === 'string') {
    await makeBranch(project, flags.branch, work.commit);
    io.out(`The branch ${flags.branch} now holds that work.`);
  } else if (isStranded(work)) {
    throw new UsageError(`${name} was on a branch, tag or stash, and is no step's work. Add \`--branch NAME\`.`);
  } else io.out(await giveOrder(project, { type: 'restore', step: work.step, commit: work.commit }));
  return EXIT.done;
};
