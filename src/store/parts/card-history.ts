import type { Line } from '../../base/styled/lines.ts';
import { inline } from '../../base/styled/markdown.ts';
import { bold, dim } from '../../base/styled/style.ts';
import { listOf, oneLine } from '../../base/text.ts';
import type { Job } from '../../memory/job.ts';
import { tellBreach } from '../../policy/breaches.ts';
import { describeNote } from '../../policy/notes.ts';
import { profileOf } from '../../policy/profile.ts';
import type { State } from '../state.ts';
import { handoffsOf } from './loop.ts';
import { MARK, type Mark } from './marks.ts';
import { roleTitle } from './runs.ts';
import type { Subject } from './selection.ts';

/** What the step has been through: open findings first, as they are what the work is about now. */
export function historyLines(state: State, subject: Subject, job: Job): Line[] {
  const said = (mark: Mark, who: string, text: string): Line => ({
    lead: [MARK[mark], ' '],
    body: [bold(`${who}: `), inline(oneLine(text, 600))],
  });
  const { escalated } = profileOf(state.files.config, subject.card, job);
  const aside = job.setAside.flatMap(({ paths }) => paths);
  return [
    ...job.findings.map(({ role, problem }) => said('failed', roleTitle(state, role), problem)),
    ...job.facts.map(({ why, observed }) => said('sentBack', 'Earlier', `${why}. ${gistOf(observed)}`)),
    ...handoffsOf(subject).flatMap(({ role, summary, note }) => [
      said('passed', roleTitle(state, role), summary),
      ...(note ? describeNote(note) : []).map((part) => ({ lead: '  ', body: dim(inline(part)) })),
    ]),
    ...job.breaches.map((breach) => said('failed', 'Flagged', tellBreach(state.files.config, breach))),
    ...job.notes.map((note) => said('todo', 'Your note', note)),
    escalated && said('todo', 'Reviewed after all', escalated),
    aside.length > 0 && said('skipped', 'Set aside', listOf(aside)),
  ].filter(Boolean);
}

const gistOf = (observed: string): string => oneLine(observed.match(/^.*\p{L}.*$/mu)?.[0] ?? '', 160);
