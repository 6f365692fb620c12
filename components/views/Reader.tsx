import { warningTexts } from '../../src/store/selectors/condition.ts';
import { useDashboard } from '../hooks/index.ts';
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
  const warnings = useDashboard(warningTexts).map((body) => ({ lead: [MARK.waiting, ' '], body }));
  return <ScrollText name="reader" title={reading?.title} autoFocus lines={reading?.lines ?? warnings} />;
}
