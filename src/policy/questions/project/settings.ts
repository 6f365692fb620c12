import { assign } from '../../../base/data.ts';
import { listOf, oneLine } from '../../../base/text.ts';
import { names } from '../../state/values.ts';
import { nothingMore } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

const fields = { gates: names };

export const settingsQuestion: QuestionKind<'settings', 'retry' | 'accept', typeof fields> = {
  name: 'settings',
  fields,
  title: 'The settings have lost a gate',
  holds: 'job',
  isProjectWide: true,
  options: {
    retry: { label: 'It is back; look again', apply: nothingMore },
    accept: {
      label: 'Go on without it',
      apply: (_, { question, outcome }) => assign(outcome, { droppedGates: question.gates }),
    },
  },
  arises({ kind, errand, lostGates }) {
    if (lostGates.length === 0 || (kind !== 'step' && errand?.kind !== 'release')) return undefined;
    const gates = listOf(lostGates.map((command) => `\`${oneLine(command, 200)}\``));
    const text = `The settings no longer have ${gates}, which Pitwall has run here. If that was not you, put it back.`;
    return { text, gates: lostGates };
  },
  isMended: ({ lostGates }, { gates }) => !gates.every((command) => lostGates.includes(command)),
};
