// Cards that code makes, from the user's own words or from findings that they accept.

import type { Finding } from '../../base/contract.ts';
import { UsageError } from '../../base/errors.ts';
import { oneLine } from '../../base/text.ts';
import { freeCardId, hasSeries } from '../../memory/cards/free-id.ts';
import { type CardDraft, renderCard } from '../../memory/cards/render-card.ts';
import type { Card } from '../../memory/plan.ts';
import { findCard, findRole, type ProjectState, unknownNameIn } from '../context.ts';
import { usedIds } from '../entries.ts';
import { readCards } from '../errands/proposal.ts';
import type { OrderOutcome } from './apply-order.ts';
import type { OrderOf } from './order.ts';

const MAX_TITLE = 80;

export function addCard(files: ProjectState, order: OrderOf<'add'>): OrderOutcome {
  const { plan } = files;
  const { words, role, profile, target, gate, after } = order;
  const [first = '', ...rest] = words.trim().split('\n');
  if (!oneLine(first)) throw new UsageError('Say what is to be done: pitwall add "Show the total in the cart".');
  if (gate?.trim().includes('\n')) throw new UsageError('A gate is a command of one line.');
  const last = plan.cards.findLast(({ status }) => status === 'open')?.id ?? 'none';
  const needed = after ?? (role ? 'none' : last);
  const cards = cardsFrom(files, [
    {
      title: oneLine(first, MAX_TITLE),
      dependsOn: needed.toLowerCase() === 'none' ? [] : needed.split(',').map((id) => findCard(plan, id.trim()).id),
      fields: { Role: role && findRole(files, role), Profile: profile },
      targets: target?.match(/(?:\{[^{}]*\}|[^,])+/g)?.map((path) => path.trim()),
      notes: rest.join('\n'),
      items: [
        { kind: 'do', text: first, ticked: false },
        ...(gate?.trim() ? [{ kind: 'objective' as const, text: gate, ticked: false, isCommand: true }] : []),
      ],
    },
  ]);
  return { cards, reply: `Added ${cards[0]?.id} — ${cards[0]?.title}` };
}

/** `picks` are numbers from 1 in the user's note. With none, every finding becomes a card. */
export function cardsFromFindings(files: ProjectState, findings: Finding[], note = '', source = 'a report'): Card[] {
  const picks = picksIn(note);
  const wrong = picks.find((pick) => pick < 1 || pick > findings.length);
  if (wrong !== undefined)
    throw new UsageError(`There is no finding ${wrong}. They are numbered from 1 to ${findings.length}.`);
  const chosen = findings.filter((_, at) => picks.length === 0 || picks.includes(at + 1));
  const drafts = chosen.map(
    ({ ref, problem, fix }): Draft => ({
      title: oneLine(fix || problem, MAX_TITLE),
      goal: `Fix this finding of ${source}. ${ref ? `At ${ref}: ` : ''}${problem}`,
      dependsOn: [],
      notes: picks.length === 0 ? note : '',
      items: [{ kind: 'do', text: fix || `Fix: ${problem}`, ticked: false }],
    }),
  );
  return cardsFrom(files, drafts);
}

/** "1 3", "#1, #3", "1 and 3" or "1-3". Any other note is a remark on all the findings. */
function picksIn(note: string): number[] {
  if (!/^(?:[\d\s,#.–-]|and|only)+$/i.test(note)) return [];
  return [...note.matchAll(/(\d+)(?: ?[–-] ?(\d{1,3})\b)?/g)].flatMap(([, first, last = first]) => {
    const [from, to] = [Math.min(Number(first), Number(last)), Math.max(Number(first), Number(last))];
    return Array.from({ length: Math.min(to - from + 1, 1000) }, (_, at) => from + at);
  });
}

/** In the series of the last numbered card. */
export function nextIds(files: ProjectState, count: number): string[] {
  const { plan, state } = files;
  const proposed = state.errands.flatMap((errand) =>
    errand.kind === 'plan' && errand.proposal ? readCards(plan, errand.proposal.cards).cards : [],
  );
  const present = [...plan.cards, ...proposed].map(({ id }) => id);
  const taken = [...usedIds(files), ...present];
  const like = present.findLast(hasSeries) ?? 'S0';
  for (let made = 0; made < count; made++) taken.push(freeCardId(taken, like));
  return taken.slice(taken.length - count);
}

type Draft = Omit<CardDraft, 'id' | 'status'>;

export function cardsFrom(files: ProjectState, drafts: Draft[]): Card[] {
  const ids = nextIds(files, drafts.length);
  const texts = drafts.map((draft, at) => renderCard({ ...draft, id: ids[at] ?? '', status: 'open' }).join('\n'));
  const { cards, problems } = readCards(files.plan, texts.join('\n\n'));
  const [problem] = [...problems, ...cards.flatMap((card) => unknownNameIn(files.config, card) ?? [])];
  if (problem) throw new UsageError(`No card was added. ${problem.cause}`);
  return cards;
}
