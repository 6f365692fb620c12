// The user's tools are set up for the checkout. These stand in for them in a lane, where `environmentOf` cannot.
import { linkedPrograms } from './linked-programs.ts';
import type { Tools, ToolsPlace } from './place.ts';
import { ownPython } from './python.ts';
import { ownVariables } from './variables.ts';

export { repointCopies } from './copies.ts';
export type { ToolsPlace } from './place.ts';

/** Makes what is missing in `folder`. It starts a process only to ask about a Python that is new to this process. */
export async function ownTools(place: ToolsPlace): Promise<Tools> {
  const [python, linked] = await Promise.all([ownPython(place), linkedPrograms(place)]);
  return {
    variables: { ...ownVariables(place), ...python?.variables },
    programs: [...(python?.programs ?? []), ...linked],
  };
}
