import { isDeepStrictEqual } from 'node:util';
import { createContext, useContext, useRef } from 'react';
import { useStore } from 'zustand';
import type { Dashboard, State } from '../../src/store/state.ts';

export const DashboardContext = createContext<Dashboard | undefined>(undefined);

/** The store itself, for a handler to give to an action. */
export function useStoreApi(): Dashboard {
  const dashboard = useContext(DashboardContext);
  if (!dashboard) throw new Error('The dashboard’s hooks work only inside <App>.');
  return dashboard;
}

/** Renders again only when what is selected differs, by value, so a selector may build its result. */
export function useDashboard<Value>(select: (state: State) => Value): Value {
  const last = useRef<{ seen: Value; kept: Value }>(undefined);
  return useStore(useStoreApi(), (state) => {
    const value = select(state);
    const { current } = last;
    // A large value that came out equal is not compared again.
    const isSame = current && (value === current.seen || isDeepStrictEqual(value, current.kept));
    last.current = { seen: value, kept: isSame ? current.kept : value };
    return last.current.kept;
  });
}
