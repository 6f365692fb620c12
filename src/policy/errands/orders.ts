// Orders that give errands. They change a draft of the state.
import { UsageError } from '../../base/errors.ts';
import { oneLine, plainText, The } from '../../base/text.ts';
import { MAIN } from '../../config/models.ts';
import type { Config, Duty } from '../../config/types.ts';
import { type Errand, newErrand } from '../../memory/errands.ts';
import { errandOf, type Files, roleOf, titleOf } from '../files.ts';
import { findCard, findRole } from '../lookup.ts';
import type { OrderOf } from '../order.ts';
import type { Ruling } from '../ruling.ts';

const MAX_REQUEST = { plan: 100_000, other: 12_000 };

type Part = Errand['parts'][number];
type Wish = Pick<OrderOf<'errand'>, 'kind' | 'role' | 'audit'>;

export function giveErrand(files: Files, order: OrderOf<'errand'>, now: number): Ruling {
  const { state, plan, config } = files;
  const [text, parts] = [plainText(order.words).trim(), partsFor(files, order)];
  const kind = parts[0]?.duty === 'talk' ? 'talk' : order.kind;
  const limit = kind === 'plan' ? MAX_REQUEST.plan : MAX_REQUEST.other;
  if (!text) throw new UsageError('Say what you want: the text is empty.');
  if (text.length > limit)
    throw new UsageError(
      `That is longer than the limit of ${limit} characters. Commit it as a file, and name the file.`,
    );
  const other = ['plan', 'release', 'debate'].includes(kind) && state.errands.find((each) => each.kind === kind);
  if (other)
    throw new UsageError(
      `${other.id} is still under way. \`pitwall ${kind}\` goes on with it, and \`pitwall skip ${other.id}\` drops it.`,
    );
  const id = `${kind === 'talk' ? MAIN : kind}:${++state.errandsGiven}`;
  const about = order.step && findCard(plan, order.step).id;
  state.errands.push(newErrand({ id, kind, text, at: now, parts, about: kind === 'ask' ? about : undefined }));
  if (kind === 'release') return { state, errand: id, reply: `${id}: Releasing ${text}.` };
  return { state, errand: id, reply: `${id}: ${The(titleOf(config, parts[0]?.role ?? ''))} has your request.` };
}

/** Who would work on such an errand, in order. */
export function partsFor(files: Files, { kind, role = '', audit }: Wish): Part[] {
  const { config } = files;
  const onDuty = (duty: Duty) => {
    const found = [...config.roles.values()].find(({ duties }) => duties[duty]);
    if (!found) throw new UsageError(`No role has the duty "${duty}". Add it under \`duties\` in a role's file.`);
    return { role: found.name, duty };
  };
  if (kind === 'ask') return [partFor(config, findRole(files, role))];
  if (kind !== 'release') return [onDuty(kind)];
  return [...(audit ? [onDuty('audit')] : []), onDuty('stability'), onDuty('notes')];
}

/** How a role is played when it is simply asked. */
export function partFor(config: Config, role: string): Part {
  const { duties } = roleOf(config, role);
  return { role, duty: (['talk', 'audit'] as const).find((duty) => duties[duty]) };
}

/** With `alone`, no engine is at work, and the one that starts must not begin to build. */
export function goOnWithErrands({ state }: Files, { step: id, alone }: OrderOf<'errands'>): Ruling {
  // A turn of the conversation waits for those before it. Whatever else was paused stays so.
  const isTurn = errandOf(state, id)?.kind === 'talk';
  for (const errand of state.errands.filter((each) => each.id === id || (isTurn && each.kind === 'talk'))) {
    errand.paused = false;
    for (const { step, outage } of state.questions) if (outage && step === errand.id) outage.retryAt = 0;
  }
  state.onlyErrands ||= alone;
  return { state, reply: 'Going on.' };
}

export function decideOrder({ state }: Files, { title, words }: OrderOf<'decide'>): Ruling {
  if (!oneLine(title))
    throw new UsageError('Give the decision a title: pitwall decide "Prices are cents" "Why, and what follows."');
  return { state, reply: 'Recorded. It reaches every worker from the next launch.', decision: { title, text: words } };
}
