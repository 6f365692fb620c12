import { the } from '../../base/text.ts';
import { redact } from '../../exec/secrets.ts';
import { recordEntry } from '../../memory/decisions.ts';
import { minutesOf } from '../../policy/council/outcome.ts';
import { titleOf } from '../../policy/files.ts';
import { record } from '../journal.ts';
import { currentWork, type Done, type Task } from '../task.ts';

/** Can be repeated, and adds nothing the second time. */
export async function fileCouncil(task: Task): Done {
  const { project, step } = task;
  const { job, card, config } = currentWork(task);
  const { council } = job;
  if (!council) return undefined;
  const [title, text] = [`${titleOf(config, council.role)}'s council`, minutesOf(council)];
  const entry = recordEntry(project, {
    kind: 'decision',
    title: `${title}: ${redact(card.title)}`,
    step,
    text,
    at: council.at,
  });
  record(project, {
    type: 'report',
    step,
    role: council.role,
    report: text,
    text: `The decision of ${the(titleOf(config, council.role))}'s council is ${entry}.`,
  });
  return { type: 'council-closed' };
}
