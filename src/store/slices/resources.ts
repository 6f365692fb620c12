import { describeError } from '../../base/error-log.ts';
import type { Change, Dashboard, State } from '../state.ts';

/** Something that is loaded when a component first asks for it. */
export interface Resource<Value> {
  value?: Value;
  error?: string;
  done: boolean;
}

export async function loadResource({ getState, setState }: Dashboard, key: string, load: () => unknown) {
  if (getState().resources[key]) return;
  const pending = { done: false };
  const put = (resource: Resource<unknown>) => setState({ resources: { ...getState().resources, [key]: resource } });
  put(pending);
  const loaded = await new Promise((resolve) => resolve(load())).then(
    (value) => ({ value, done: true }),
    (error) => ({ error: describeError(error), done: true }),
  );
  // It may have been dropped meanwhile.
  if (getState().resources[key] === pending) put(loaded);
}

export function dropResource({ getState, setState }: Dashboard, key: string): void {
  const { [key]: _, ...resources } = getState().resources;
  setState({ resources });
}

/** What is in sight is then loaded again. */
export const forgetLoaded = ({ resources }: State): Change => ({
  resources: Object.fromEntries(Object.entries(resources).filter(([, resource]) => !resource?.done)),
});
