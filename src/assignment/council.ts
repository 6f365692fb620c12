// What a member of a council is told beyond the work itself. Drafts appear only once all of them are in.

import { bullets, fenced, paragraphs, section } from '../memory/markdown/sections.ts';
import type { JobContext } from '../policy/context.ts';
import { draftsOf } from '../policy/council/members.ts';
import { draftText } from '../policy/council/outcome.ts';
import type { Run } from '../policy/state/attempt.ts';
import { attach } from './attach.ts';

export function councilPart(
  context: JobContext,
  { seat = 0, sitting }: Pick<Run, 'seat' | 'sitting'>,
  runFolder: string,
): string {
  const { council } = context.job;
  if (!council || !sitting) return '';
  const fault = council.members[seat - 1]?.fault;
  const drafts = sitting === 'critique' || sitting === 'combine' ? draftsOf(council) : [];
  const critiques = sitting === 'combine' ? council.members.flatMap(({ critique }) => critique ?? []) : [];
  return paragraphs([
    section('What deserves debate', sitting === 'vote' && bullets(context.config.debate)),
    ...drafts.map(({ label, result }) =>
      section(`Draft ${label}`, attach(runFolder, `draft-${label}.md`, draftText(context, result))),
    ),
    section('Critiques', ...critiques.map(({ best, text }) => fenced(`Best: ${best}\n\n${text}`, 'markdown')).sort()),
    section('Your last run could not be used', fault && fenced(fault)),
  ]);
}
