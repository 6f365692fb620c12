// How much of a runner's output reaches the gate's log.
import { LineTail } from '../base/line-tail.ts';
import { startedIn } from './commands.ts';
import type { Gate, Runner } from './runner.ts';
import { placedIn } from './syntax.ts';

/** Programs and files that may start a runner in one of the other scripts. */
const STARTS_SCRIPTS = /^(make|just|task|npm|pnpm|yarn|(ba|da|z)?sh)$|\.sh$/;
const TAIL = /^tail(?: (?:-n ?|-|--lines=)(\d+))?$/;
const TAIL_LINES = 10;

/** The pipes, redirections and substitutions that may take the runner's output. */
export function takersOf(scripts: string[], runner: Runner): string[] {
  const leadsThere = (text: string) =>
    (scripts.length > 1 && text.startsWith('./')) ||
    startedIn([text]).some(({ program, args }) => runner.starts(program, args) || STARTS_SCRIPTS.test(program));
  return scripts.flatMap(placedIn).flatMap(({ text, takers }) => (takers.length > 0 && leadsThere(text) ? takers : []));
}

export function partShown({ scripts, log }: Gate, runner: Runner): 'all' | 'end' | 'some' {
  const tails = takersOf(scripts, runner).map((taker) => TAIL.exec(taker));
  if (tails.length === 0) return 'all';
  if (tails.includes(null)) return 'some';
  // A log that is shorter than what `tail` keeps has lost nothing.
  let room = Math.min(...tails.map((tail) => Number(tail?.[1] ?? TAIL_LINES)));
  for (const _ of new LineTail(log, 0, 1).read()) if (--room <= 0) return 'end';
  return 'all';
}
