// What the stories of this folder share.
import { card } from '../support/project.js';

/** Cards S1, S2 and so on that depend on nothing, each with the file that the scripted Coder writes for it. */
export const independent = (count, fields = {}) =>
  Array.from({ length: count }, (_, at) => `S${at + 1}`).map((id) =>
    card(id, { targets: [`src/${id}.txt`], fields: { 'Depends on': 'none', Profile: 'quick', ...fields } }),
  );

/** A script in which each step's Coder waits until the test releases the step's ID. */
export const waitingCoders = (...ids) => Object.fromEntries(ids.map((id) => [`${id}:coder`, { waitFor: id }]));

export const stepsOf = (project) => project.calls.map(({ step }) => step).sort();
