import { changeRequest } from './acts/change-request.ts';
import { cleanStep } from './acts/clean-step.ts';
import { planning, releasing, talking } from './acts/errands.ts';
import { falseClaim } from './acts/false-claim.ts';
import type { Script } from './model-server.ts';
import { type Act, turn } from './scene.ts';

/** By step, or by kind of errand. */
const ACTS: Record<string, Act> = {
  plan: planning,
  S1: cleanStep,
  S2: falseClaim,
  S3: changeRequest,
  release: releasing,
  main: talking,
};

/** The Reviewer's own model runs out before the last step. */
const OUTAGE = { model: 'critic', step: 'S3' };

/** The only step that has lines for being sent back. */
const DOUBTED = 'S3';

const UNSCRIPTED =
  "The demo's model is scripted, and has no lines for this. Run `pitwall init` in a project of your own.";

/** Plays the scene that the assignment names, from wherever the conversation has got to. */
export const demoScript: Script = (messages, model) => {
  const textsOf = (role: string) => messages.filter((each) => each.role === role).map(({ content }) => content ?? '');
  const [assignment = ''] = textsOf('user');
  const [, role = '', step = ''] = assignment.match(/^# (.+?): ([^\s:]+)/) ?? [];
  if (model === OUTAGE.model && step === OUTAGE.step) return { refusal: 'You have reached your usage limit.' };
  const isSentBack = assignment.includes('The user rejected this step');
  const act = isSentBack && step !== DOUBTED ? undefined : ACTS[step];
  const turns = act?.[role]?.({
    isSentBack,
    prove: [...new Set(section(assignment, 'Prove').match(/\bS\d+\.[A-Z]\d+\b/g))],
    section: (title) => section(assignment, title),
    seen: textsOf('tool').join('\n'),
  });
  // A note from the user makes the worker ask for the result again.
  const next = turns?.[textsOf('assistant').length] ?? turns?.at(-1);
  return next ?? turn(UNSCRIPTED, ['submit', { verdict: 'block', summary: UNSCRIPTED, question: UNSCRIPTED }]);
};

const section = (text: string, title: string): string =>
  text.split(/^## /m).find((part) => part.startsWith(`${title}\n`)) ?? '';
