import type { Project } from '../../src/base/project.ts';
import type { Line } from '../../src/base/styled/lines.ts';
import { inline, markdownLine } from '../../src/base/styled/markdown.ts';
import { accent, dim, italic, joined, type Styled, special, spokenAs, warn } from '../../src/base/styled/style.ts';
import { formatDuration, listOf, oneLine } from '../../src/base/text.ts';
import type { StoreState } from '../../src/store/dashboard.ts';
import { artifactsFolder, contextUse, isLive, runVerdict, troubles } from '../../src/store/selectors/runs.ts';
import type { FeedEntry } from '../../src/store/sources/feed.ts';
import type { RunRecord } from '../../src/store/sources/journal.ts';
import { stopwatch, verdictText } from '../ui/index.ts';
import { MARK } from '../ui/theme.ts';

const VERBS = { shell: '$', other: 'tool', read: 'read', search: 'search', edit: 'edit' };
const VERB_WIDTH = 7;

export function feedLine(entry: FeedEntry): Line {
  const { text } = entry;
  switch (entry.kind) {
    case 'text':
      return markdownLine(text);
    case 'thinking':
      return dim(italic(text));
    case 'retry':
      return { lead: warn('retry'.padEnd(VERB_WIDTH)), body: text };
    case 'notice':
      return { lead: special('note'.padEnd(VERB_WIDTH)), body: text };
    case 'heading':
      return dim(text);
    case 'output':
      return { lead: spokenAs('', dim('│ '.padStart(VERB_WIDTH + 2))), body: dim(text) };
    case 'call': {
      const { ok, ms = 0 } = entry.result ?? {};
      const mark = ok ? spokenAs('done', MARK.passed) : spokenAs('failed', MARK.failed);
      const end = entry.result ? [ms >= 100 && dim(`${formatDuration(ms)} `), mark] : dim('…');
      return { lead: accent(VERBS[entry.tool].padEnd(VERB_WIDTH)), body: text, end };
    }
  }
}

/** What a run left besides its result: breaches of the conventions, and artifacts. */
export function runNotes(project: Project, { id, breaches = [], artifacts }: RunRecord): Line[] {
  const folder = artifactsFolder(project, id);
  return [
    ...breaches.map((text) => ({ lead: warn('Flagged  '), body: inline(text) })),
    ...(artifacts ? [{ lead: dim('Saved    '), body: [oneLine(listOf(artifacts, 8)), dim(` in ${folder}`)] }] : []),
  ];
}

export function standingText(state: StoreState, run: RunRecord): Styled {
  if (!isLive(state, run)) return verdictText(runVerdict(state, run));
  const [trouble, context] = [troubles(state, run), contextUse(state, run)];
  if (trouble) return [MARK.waiting, ' ', warn(trouble)];
  return joined([context && dim(`context ${context}`), stopwatch(state.now - run.startedAt)]);
}
