import type { DOMElement } from 'ink';
import { useLayoutEffect, useRef } from 'react';
import { notePanes, type PaneHandle } from '../../src/store/keymap/pane-keys.ts';
import { useDashboard, useStoreApi } from './use-dashboard.ts';
import { boundsOf } from './use-size.ts';

/** Offers a pane to the arrows, the wheel and the search. It gives the props that the `Pane` needs for that. */
export function usePane(handle: Omit<PaneHandle, 'bounds'>, { isActive = true } = {}) {
  const dashboard = useStoreApi();
  const ref = useRef<DOMElement>(null);
  const { name, autoFocus } = handle;

  useLayoutEffect(() => {
    if (!isActive) return;
    const pane = { ...handle, bounds: () => boundsOf(ref.current) };
    dashboard.panes.add(pane);
    return () => void dashboard.panes.delete(pane);
  });

  useLayoutEffect(() => {
    // A change of the store within the commit would draw the whole frame a second time.
    const tell = () => queueMicrotask(() => notePanes(dashboard));
    tell();
    return tell;
  }, [dashboard]);

  const focused = useDashboard(
    ({ focus, view, dialog }) => !dialog && (focus[view] ? focus[view] === name : autoFocus),
  );
  return { ref, focused: isActive && focused };
}
