import { find } from '../../src/store/keymap/pane-keys.ts';
import { useStoreApi } from '../hooks/index.ts';
import { Dialog } from './Dialog.tsx';

const KEEPING = { hints: { enter: 'keep', esc: 'clear' }, onSubmit() {} };

export function Search() {
  const dashboard = useStoreApi();
  const onChange = (search: string) => dashboard.setState({ search });
  function onSubmit(search: string) {
    onChange(search);
    if (search) find(dashboard, search, 1);
  }
  return (
    <Dialog
      title="Search"
      input={{ label: 'Find', placeholder: 'any text' }}
      hints={{ enter: 'find' }}
      onChange={onChange}
      onSubmit={onSubmit}
    />
  );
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
