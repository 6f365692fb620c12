import { type Choice, choicesFor } from '../../engine/choices.ts';
import { command } from '../command.ts';
import { enter } from '../navigation.ts';
import { selectStep } from '../parts/selection.ts';
import type { Action, Change, State } from '../state.ts';
import { type Option, open, typed, typedText } from './dialog.ts';

const MOST_TYPED = 100;

/** The `/` prompt: any command of the CLI, with history and completion. */
export const prompt = (text = ''): Change =>
  open({
    title: 'Command',
    input: { label: '/', placeholder: 'a command, such as status or skip S3', text },
    rows: 5,
    options: (state, line) => suggestions(state, line).map(({ label, detail }) => ({ label, detail, run() {} })),
    keys: { tab: complete, up: recall(1), 'ctrl+p': recall(1), down: recall(-1), 'ctrl+n': recall(-1) },
    words: {
      enter: 'run',
      more: [
        ['tab', 'complete'],
        ['↑↓', 'history'],
      ],
    },
    submit(dashboard, line) {
      const argv = wordsOf(line);
      if (argv.length === 0) return;
      dashboard.setState(({ typed }) => ({ typed: [...typed.filter((old) => old !== line), line].slice(-MOST_TYPED) }));
      return command(dashboard, ...argv);
    },
  });

/** Quotes group words only where they open one, so that an apostrophe in a note is just that. */
const wordsOf = (line: string): string[] =>
  Array.from(
    line.replace(/^\s*(\/|pitwall\s)/, '').matchAll(/"([^"]*)"(?=\s|$)|'([^']*)'(?=\s|$)|\S+/g),
    ([word, double, single]) => double ?? single ?? word,
  );

function suggestions(state: State, line: string): (Omit<Option, 'run'> & { word?: string })[] {
  const words = line.replace(/^[\s/]*/, '').split(/\s+/);
  const start = words.pop()?.toLowerCase() ?? '';
  const { commands } = state.setup;

  if (words.length === 0) {
    return commands
      .filter(({ name }) => name.startsWith(start))
      .map(({ name, summary }) => ({ label: name, detail: summary, word: name }));
  }
  const entry = commands.find(({ name }) => name === words[0]);
  if (!entry) return [];
  const fitting = argumentsFor(state, entry.usage, words).filter(([word]) => word.toLowerCase().startsWith(start));
  return [
    { label: entry.usage },
    ...fitting.slice(0, 100).map(([word, detail]) => ({ label: `  ${word}`, detail, word })),
  ];
}

/** What may come next, read from the command's own usage line. */
function argumentsFor(state: State, usage: string, words: string[]): Choice[] {
  const wanted = usage.replace(/\[--[^\]]*\]/g, '').match(/[\w|-]+/g)?.[words.length] ?? '';
  return choicesFor(wanted, words.at(-1) ?? '', () => state);
}

export const toLiveWorker: Action = ({ setState }, state) =>
  setState({ dialog: undefined, ...selectStep(undefined), ...enter(state, 'worker') });

const complete: Action = (dashboard, state) => {
  const line = typedText(state);
  if (!line) return toLiveWorker(dashboard, state);
  const [first, ...others] = suggestions(state, line).flatMap(({ word }) => word ?? []);
  if (!first) return;
  let shared = first;
  while (!others.every((word) => word.startsWith(shared))) shared = shared.slice(0, -1);
  if (!shared) return;
  const completed = line.replace(/\S*$/, () => (others.length ? shared : `${first} `));
  dashboard.setState(typed(state, completed));
};

/** Text that is not from the history is never replaced by it. */
export const recall =
  (back: number, historyOf = ({ typed }: State) => typed): Action =>
  (dashboard, state) => {
    const lines = [...new Set(['', ...historyOf(state).toReversed()])];
    const at = lines.indexOf(typedText(state));
    const line = at < 0 ? undefined : lines[at + back];
    if (line !== undefined) dashboard.setState(typed(state, line));
  };
