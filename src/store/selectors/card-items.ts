import { formatDuration } from '../../base/format.ts';
import { runsOf } from '../../policy/context.ts';
import { gatesToLand, isGreen } from '../../policy/gates/results.ts';
import { itemsOf } from '../../policy/stages/items.ts';
import type { State } from '../state.ts';
import { gateResults, runningGate } from './pipeline.ts';
import type { Mark, Subject } from './steps.ts';

interface Standing {
  mark: Mark;
  /** Where the evidence is, or how the commands went. */
  ref?: string;
  outcome?: string;
}

/** The card's items and the project's gates, each with how far it is proved. */
export function cardItems(
  state: State,
  { step, card, job, history }: Subject,
): (Standing & { name: string; text: string })[] {
  if (!card) return [];
  const isDone = step.status === 'done';
  const results = gateResults(job);
  const proofs = history.passes.flatMap(({ evidence }) => evidence);
  const running = runningGate(state, step.id)?.command;

  const gate = (commands: string[]): Standing => {
    const own = results.filter(({ command }) => commands.includes(command));
    if (running && commands.includes(running)) return { mark: 'live' };
    if (own.length === 0) return { mark: isDone ? 'passed' : 'todo' };
    const odd = own.find(({ status }) => status !== 'green');
    const time = formatDuration(own.reduce((sum, { ms }) => sum + ms, 0));
    const outcome = odd ? `${odd.status} · ${time}` : time;
    if (!own.every(isGreen)) return { mark: 'failed', outcome };
    return { mark: own.length < commands.length ? 'todo' : 'passed', outcome };
  };
  const proof = (id: string): Standing => {
    const finding = job?.attempts[0].findings.find(({ ids }) => ids.includes(id));
    const ref = proofs.findLast((evidence) => evidence.id === id)?.ref;
    if (finding) return { mark: 'failed', ref: finding.ref };
    if (ref || isDone) return { mark: 'passed', ref };
    return { mark: runsOf(job).some(({ proves }) => proves.includes(id)) ? 'live' : 'todo' };
  };

  const items = itemsOf(card, job);
  const cardCommands = items.flatMap(({ commands }) => commands);
  const gates = isDone ? results.map(({ command }) => command) : gatesToLand(card, state.files.config);
  return [
    ...items.map(({ id, text, commands }) => ({
      name: id.startsWith(`${step.id}.`) ? id.slice(step.id.length + 1) : id,
      text,
      ...(commands.length ? gate(commands) : proof(id)),
    })),
    ...gates
      .filter((command) => !cardCommands.includes(command))
      .map((command) => ({ name: '$', text: `\`${command}\``, ...gate([command]) })),
  ];
}
