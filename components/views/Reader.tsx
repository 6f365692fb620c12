import { useMemo } from 'react';
import { fit, type Line, linesOf, spacedOut, widest } from '../../src/base/styled/lines.ts';
import { markdownLines } from '../../src/base/styled/markdown.ts';
import { accent, bold, dim } from '../../src/base/styled/style.ts';
import { keyName } from '../../src/store/keymap/key.ts';
import { problemText } from '../../src/store/selectors/condition.ts';
import type { Reading } from '../../src/store/slices/navigation.ts';
import { assignmentOf } from '../../src/store/sources/loaders.ts';
import { useDashboard, useResource } from '../hooks/index.ts';
import { MARK, ScrollText } from '../ui/index.ts';
import type { View } from './view.ts';

export const reader: View = {
  name: 'reader',
  title: 'Reader',
  about: "the help, an assignment, or a command's long output.",
  keys: [],
  Component: Reader,
};

function Reader() {
  const reading = useDashboard((state) => state.reading);
  const project = useDashboard((state) => state.project);
  const warnings = useDashboard((state) => state.files.plan.warnings.map((warning) => problemText(state, warning)));
  const run = reading?.kind === 'assignment' ? reading.run : undefined;
  const { value, error } = useResource(run && `assignment ${run}`, () => run && assignmentOf(project, run));

  const lines = useMemo((): Line[] => {
    switch (reading?.kind) {
      case 'text':
        return linesOf(reading.text).map(hanging);
      case 'markdown':
        return markdownLines(reading.text);
      case 'help':
        return spacedOut(reading.sections.map(helpLines));
      case 'warnings':
        return warnings.map((body) => ({ lead: [MARK.waiting, ' '], body }));
      default:
        return linesOf(value ?? error ?? '');
    }
  }, [reading, warnings, value, error]);
  return <ScrollText name="reader" title={reading?.title} autoFocus lines={lines} />;
}

/** A line that is too long goes on under its own indent. */
function hanging(line: string): Line {
  const [lead = ''] = line.match(/^ {0,16}/) ?? [];
  return { lead, body: line.slice(lead.length) };
}

function helpLines({ title, about, keys: rows }: Extract<Reading, { kind: 'help' }>['sections'][number]): Line[] {
  const names = rows.map(({ keys }) => keys.map(keyName).join(' '));
  const width = Math.max(10, widest(names));
  return [
    [bold(title), about && dim(`  ${about}`)],
    ...rows.map(({ help }, index) => ({ lead: ['  ', fit(accent(names[index]), width), '  '], body: help })),
  ];
}
