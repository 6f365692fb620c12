// What a run left besides its result: breaches of the conventions, and artifacts.
import { runDir } from '../../base/project.ts';
import type { Line } from '../../base/styled/lines.ts';
import { inline } from '../../base/styled/markdown.ts';
import { dim, joined, type Text, warn } from '../../base/styled/style.ts';
import { listOf, oneLine } from '../../base/text.ts';
import { runFiles } from '../../harness/run-files.ts';
import type { RunRecord } from '../sources/history.ts';
import type { State } from '../state.ts';

export const notesInBrief = ({ breaches, artifacts }: RunRecord): Text =>
  joined([breaches && warn(`${breaches.length} flagged`), artifacts && `${artifacts.length} saved`]);

export function noteLines({ setup }: State, { id, breaches = [], artifacts }: RunRecord): Line[] {
  const folder = runFiles(runDir(setup.project, id)).artifacts;
  return [
    ...breaches.map((text) => ({ lead: warn('Flagged  '), body: inline(text) })),
    ...(artifacts ? [{ lead: dim('Saved    '), body: [oneLine(listOf(artifacts, 8)), dim(` in ${folder}`)] }] : []),
  ];
}
