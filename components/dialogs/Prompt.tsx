import { MAIN } from '../../src/config/models.ts';
import { errandReply, runCommand, runCommandLine } from '../../src/store/actions/run-command.ts';
import type { StateChange, StoreState } from '../../src/store/dashboard.ts';
import { find } from '../../src/store/keymap/pane-keys.ts';
import { parseLine, suggestions } from '../../src/store/selectors/prompt.ts';
import { fieldWith, openDialog, setField } from '../../src/store/slices/dialog.ts';
import { enter, scrollTo, selectStep } from '../../src/store/slices/navigation.ts';
import { useDashboard, useStoreApi } from '../hooks/index.ts';
import { Dialog, useTyped } from './Dialog.tsx';

const MOST_TYPED = 100;

export const TALK_INPUT = { label: '❯', placeholder: 'Ask about the work, or say what should change.' };

const toLiveWorker = (state: StoreState): StateChange => ({
  dialog: undefined,
  ...selectStep(),
  ...enter(state, 'worker'),
});

/** The `/` prompt: any command of the CLI, with history and completion. */
export function Prompt() {
  const dashboard = useStoreApi();
  const { setState, setup } = dashboard;
  const line = useTyped();
  const history = useDashboard(({ typed }) => typed);
  const options = useDashboard((state) => suggestions(state, setup.commands, line));
  const { argv, fault } = parseLine(line);

  function complete() {
    if (!line) return setState(toLiveWorker);
    const [first, ...others] = options.flatMap(({ word }) => word ?? []);
    if (!first) return;
    let shared = first;
    while (!others.every((word) => word.startsWith(shared))) shared = shared.slice(0, -1);
    if (shared) setState(setField(fieldWith(line.replace(/\S*$/, () => (others.length ? shared : `${first} `)))));
  }

  function run(typed: string) {
    if (!argv?.length) return;
    setState({ typed: [...history.filter((old) => old !== typed), typed].slice(-MOST_TYPED) });
    return runCommand(dashboard, typed.replace(/^(\/|pitwall\s)/, ''), () => runCommandLine(dashboard, argv));
  }

  return (
    <Dialog
      title="Command"
      input={{ label: '/', placeholder: 'a command, such as status or skip S3' }}
      options={fault ? [{ label: fault }] : options}
      optionRows={5}
      // A line that cannot be split stays, to be mended.
      keys={{ tab: complete, ...useRecall(history), ...(fault && { enter() {} }) }}
      hints={{ enter: 'run', tab: 'complete', '↑↓': 'history' }}
      onSubmit={run}
    />
  );
}

/** The keys that go through a history. Text that is not from it is never replaced by it. */
function useRecall(history: string[]) {
  const { setState } = useStoreApi();
  const lines = [...new Set(['', ...history.toReversed()])];
  const at = lines.indexOf(useTyped());
  const recall = (back: number) => () =>
    at >= 0 && at + back in lines && setState(setField(fieldWith(lines[at + back])));
  return { up: recall(1), 'ctrl+p': recall(1), down: recall(-1), 'ctrl+n': recall(-1) };
}

/** The composer of the conversation with Main. */
export function Talk() {
  const dashboard = useStoreApi();
  const { setState } = dashboard;
  const typed = useTyped();
  const said = useDashboard(({ files }) => files.state.conversation.turns.map(({ human }) => human));

  function send(text: string) {
    if (!text) return;
    setState(scrollTo('conversation'));
    return runCommand(dashboard, `ask ${MAIN} ${text}`, (api, project, observer) =>
      api.ask(project, { role: MAIN, text }, observer).then(errandReply),
    );
  }

  return (
    <Dialog
      title="You"
      input={TALK_INPUT}
      keys={{ ...useRecall(said), tab: () => !typed && setState(toLiveWorker) }}
      hints={{ enter: 'send', esc: 'put aside', 'ctrl+j': 'new line', '↑↓': 'history', pgup: 'scroll' }}
      onChange={(text) => text === '/' && setState(openDialog({ kind: 'prompt' }))}
      onSubmit={send}
      keepsDraft
    />
  );
}

const KEEPING = { hints: { enter: 'keep', esc: 'clear' }, onSubmit() {} };

export function Search() {
  const dashboard = useStoreApi();
  const onChange = (search: string) => dashboard.setState({ search });
  function onSubmit(search: string) {
    onChange(search);
    if (search) find(dashboard, search, 1);
  }
  const input = { label: 'Find', placeholder: 'any text' };
  return <Dialog title="Search" input={input} hints={{ enter: 'find' }} onChange={onChange} onSubmit={onSubmit} />;
}

export function Filter() {
  const { setState } = useStoreApi();
  const input = { label: 'Filter', placeholder: 'words of an ID or a title, or todo, done, waiting…' };
  return <Dialog title="Filter the steps" input={input} onChange={(filter) => setState({ filter })} {...KEEPING} />;
}

export function FindRole() {
  const { setState } = useStoreApi();
  const input = { label: 'Role', placeholder: 'part of its name' };
  return <Dialog title="Find a role" input={input} onChange={(search) => setState({ search })} {...KEEPING} />;
}
