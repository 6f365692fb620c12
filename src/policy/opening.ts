// What the opening of a step or an errand does to a draft of the state.
import { assign } from '../base/record.ts';
import { isErrandId, newErrand } from '../memory/errands.ts';
import { newJob } from '../memory/job.ts';
import { emptyCandidate } from './candidate.ts';
import { partFor } from './errands/orders.ts';
import type { EventOf } from './events.ts';
import { cardFor, errandOf, type Files, jobOf, union } from './files.ts';
import { rulesDigest } from './gates.ts';
import { asksOnlyForReport, judgeOf, profileOf } from './profile.ts';
import { freeLane } from './schedule.ts';

export function onOpened(files: Files, id: string, { branch, base, tree }: EventOf<'opened'>, now: number): void {
  const { state, config } = files;
  const card = cardFor(files, id);
  if (!card || jobOf(state, id)) return;
  if (!isErrandId(id)) state.errands = state.errands.filter((each) => each.id !== id);
  if (card.role && asksOnlyForReport(config, card))
    state.errands.push(
      newErrand({ id, kind: 'ask', text: card.title, at: now, parts: [partFor(config, card.role.name)] }),
    );
  const errand = errandOf(state, id);
  const earlier = state.reopened.find(({ step }) => step === id);
  const role = judgeOf(config, profileOf(config, card), card);
  const findings = earlier?.findings.map((finding) => ({ ...finding, role }));
  const candidate = emptyCandidate(tree, rulesDigest(card, config));
  const carried = { ...earlier, findings, catchUp: earlier?.restore !== undefined };
  const job = newJob({ id, openedAt: now, branch, base, lane: freeLane(state, config, id), candidate, ...carried });
  if (errand) assign(job, { kind: 'errand', addedRoles: union(errand.parts.map(({ role }) => role)) });
  state.jobs.push(job);
  state.reopened = state.reopened.filter((each) => each !== earlier);
}
