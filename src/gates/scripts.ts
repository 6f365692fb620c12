// The scripts that a gate starts, as far as their text tells, and what follows from how they are written.

import { union } from '../base/data.ts';
import { runnersIn } from '../runners/table.ts';
import { callsOf } from './calls/calls.ts';
import { surveyLane } from './calls/survey.ts';

const CHECKS_NOTHING = /^\s*(#.*|exit\b.*|echo\b.*|fi|done|[)}])?\s*$/;
export const BETWEEN_COMMANDS = /&&|\|\||[;\n]/;
const EXPECTS_RED = /^[\s(]*(!|if)\s|\|\s*grep\b(?!\s+-\w*v)/;

/** The command comes first. A package script is one with its `pre` and `post`, and a recipe with those that it needs. */
export function scriptsStartedBy(command: string, cwd: string): string[] {
  const scripts = callsOf(command, surveyLane(cwd)).flatMap((call) => call.scripts ?? []);
  return union([command, ...scripts.map(({ texts }) => texts.join('\n'))]).filter(Boolean);
}

const startsTests = (text: string, cwd: string): boolean => runnersIn(scriptsStartedBy(text, cwd)).length > 0;

/** Whether red tests could hide another check of the gate: one that they keep from running, or whose status is merged with theirs. */
export const checksMoreThanTests = (scripts: string[], cwd: string): boolean =>
  scripts.some((script) => {
    const parts = script.replaceAll('\\\n', ' ').split(BETWEEN_COMMANDS);
    const at = parts.findIndex((part) => startsTests(part, cwd));
    const isCheck = (part: string) => !CHECKS_NOTHING.test(part);
    const [before, after] = [parts.slice(0, at).some(isCheck), parts.slice(at + 1).some(isCheck)];
    return at !== -1 && (after || (before && script.includes('||')));
  });

/** Whether the gate is there to show that a test fails. */
export function wantsFailure(scripts: string[], cwd: string): boolean {
  const parts = scripts.flatMap((script) => script.split(BETWEEN_COMMANDS));
  return parts.some((part) => EXPECTS_RED.test(part) && startsTests(part.replace(/^[\s(]*(if\s+)?!?/, ''), cwd));
}
