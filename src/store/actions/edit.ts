import { FileError } from '../../base/errors.ts';
import { hint } from '../slices/feedback.ts';
import type { Dashboard } from '../state.ts';

/** Opens the editor. While a file is broken, it opens that one instead, at the fault. */
export async function edit({ host, getState, setState }: Dashboard, file: string, line = 1): Promise<void> {
  const { problem } = getState();
  const place = problem instanceof FileError ? problem.problem : { file, line };
  const status = await host.edit(place.file, place.line);
  if (status !== 0) setState(hint(`The editor ended with status ${status}. Set $EDITOR to one that is installed.`));
}
