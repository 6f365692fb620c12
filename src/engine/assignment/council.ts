// What a member of a council is told beyond the work itself. Drafts appear only once all of them are in.
import type { Run } from '../../memory/job.ts';
import { draftsOf } from '../../policy/council/members.ts';
import { draftText } from '../../policy/council/outcome.ts';
import type { Work } from '../../policy/files.ts';
import { attach } from './attach.ts';
import { bullets, fenced, paragraphs, section } from './markdown.ts';

export function councilPart(
  work: Work,
  { seat = 0, sitting }: Pick<Run, 'seat' | 'sitting'>,
  runFolder: string,
): string {
  const { council } = work.job;
  if (!council || !sitting) return '';
  const fault = council.members[seat - 1]?.fault;
  const drafts = sitting === 'critique' || sitting === 'combine' ? draftsOf(council) : [];
  const critiques = sitting === 'combine' ? council.members.flatMap(({ critique }) => critique ?? []) : [];
  return paragraphs([
    section('What deserves debate', sitting === 'vote' && bullets(work.config.debate)),
    ...drafts.map(({ label, result }) =>
      section(`Draft ${label}`, attach(runFolder, `draft-${label}.md`, draftText(work, result))),
    ),
    section('Critiques', ...critiques.map(({ best, text }) => fenced(`Best: ${best}\n\n${text}`, 'markdown')).sort()),
    section('Your last run could not be used', fault && fenced(fault)),
  ]);
}
