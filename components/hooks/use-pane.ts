import type { DOMElement } from 'ink';
import { useLayoutEffect, useRef } from 'react';
import type { PaneHandle } from '../../src/store/keymap/pane-keys.ts';
import { focusOn } from '../../src/store/slices/navigation.ts';
import { useDashboard, useStoreApi } from './use-dashboard.ts';
import { boundsOf } from './use-size.ts';

/** Offers a pane to the arrows, the wheel and the search. It gives the props that the `Pane` needs for that. */
export function usePane(handle: Omit<PaneHandle, 'bounds'>, { isActive = true } = {}) {
  const dashboard = useStoreApi();
  const ref = useRef<DOMElement>(null);
  const { name, autoFocus } = handle;
  const isSearchable = handle.find !== undefined;

  useLayoutEffect(() => {
    if (!isActive) return;
    const pane = { ...handle, bounds: () => boundsOf(ref.current) };
    dashboard.panes.add(pane);
    return () => void dashboard.panes.delete(pane);
  });

  useLayoutEffect(() => {
    const count = (by: number) =>
      isSearchable && dashboard.setState(({ searchable }) => ({ searchable: searchable + by }));
    count(1);
    return () => {
      count(-1);
      const { focus, view, dialog } = dashboard.getState();
      // A pane that goes gives the arrows back.
      if (focus[view] === name && !dialog) dashboard.setState(focusOn());
    };
  }, [dashboard, name, isSearchable]);

  const focused = useDashboard(
    ({ focus, view, dialog }) => !dialog && (focus[view] ? focus[view] === name : autoFocus),
  );
  return { ref, focused: isActive && focused };
}
