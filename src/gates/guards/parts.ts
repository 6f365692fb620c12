// A command that picks tests and finds none must not hide behind the tests that the rest of its gate runs.

import { forEachChild, parse, type SyntaxNode } from 'unbash';
import { orUndefined } from '../../base/errors.ts';
import { applySplices, insertion, type Splice } from '../../base/text.ts';
import { partMark, readTests } from '../../runners/read.ts';
import { jest } from '../../runners/rows/jest.ts';
import { unittest } from '../../runners/rows/unittest.ts';
import type { Gate } from '../../runners/runner.ts';
import { runnersIn, selectsTests } from '../../runners/table.ts';
import { scriptsStartedBy } from '../scripts.ts';

/** A marked command. Its number is its place in the gate's list, from 1. */
export interface Part {
  text: string;
  /** It stands in the gate's own command, and its output goes straight to the log. */
  isPlain: boolean;
}

/** How output gets to the log. A mark on stderr could overtake what is still in a pipe, so there it goes the same way. */
export type Way = 'straight' | 'piped' | 'lost';

const PASSES_ALL = /^(cat|tee|tail|head)\b/;
const REPORTS_ON_STDERR = [jest, unittest];
/** Neither a crate's doctests nor these need exist. */
const MAY_RUN_NONE = /\s--(doc|passWithNoTests)\b/;

/** The same script, whose log shows where the output of each command that picks tests begins and ends. Adds to `parts`. */
export function withPartsMarked(script: string, parts: Part[], way: Way, isGate: boolean): string {
  const splices: Splice[] = [];
  visitCommands(script, way, (command, whole, way) => {
    const text = script.slice(command.pos, command.end);
    // A mark would spoil output that is kept as data.
    if (way === 'lost' || !selectsTests(text) || MAY_RUN_NONE.test(text) || (way === 'piped' && /\bjson\b/.test(text)))
      return;
    if (splices.some(({ start }) => start === whole.pos)) return;
    const isPlain = isGate && way === 'straight' && whole === command && !text.includes('>');
    const number = parts.push({ text, isPlain });
    const isOnStdout = way === 'piped' && !runnersIn([text]).some((runner) => REPORTS_ON_STDERR.includes(runner));
    // It keeps `$?`, and `&& :` keeps `set -e` from acting on that.
    const mark = (edge: 'begins' | 'ends') =>
      `(s=$?; echo '${partMark(number, edge)}'${isOnStdout ? '' : ' >&2'}; exit $s) && :`;
    splices.push(insertion(whole.pos, `{ ${mark('begins')}; `), insertion(whole.end, `; ${mark('ends')}; }`));
  });
  return applySplices(script, splices);
}

/** The worst way that the output of these commands of the script takes. */
export function wayOf(script: string, isMeant: (command: string) => boolean): Way {
  const ways = new Set<Way>();
  visitCommands(script, 'straight', (command, whole, way) => {
    if (isMeant(script.slice(command.pos, command.end))) ways.add(wayThrough(script, whole, command, way));
  });
  return ways.has('lost') ? 'lost' : ways.has('piped') ? 'piped' : 'straight';
}

/** `whole` is the command or its pipeline, and `way` is that of the whole. */
type Visitor = (command: SyntaxNode, whole: SyntaxNode, way: Way) => void;

function visitCommands(script: string, start: Way, visitor: Visitor): void {
  const visit = (node: SyntaxNode, parent: SyntaxNode, way: Way): void => {
    const whole = parent.type === 'Pipeline' ? parent : node;
    if (node.type === 'Command') visitor(node, whole, way);
    else if (node.type !== 'Word' && node.type !== 'HereDoc') {
      // What a function prints may be taken as data.
      const inner = node.type === 'Function' && way === 'piped' ? 'lost' : wayThrough(script, whole, node, way);
      forEachChild(node, (child) => void visit(child, node, inner));
    }
  };
  // It may be nested deeper than the parser's stack.
  const parsed = orUndefined(() => parse(script));
  if (parsed && !parsed.errors?.length) visit(parsed, parsed, start);
}

function wayThrough(script: string, whole: SyntaxNode, stage: SyntaxNode, way: Way): Way {
  const stages: readonly SyntaxNode[] = whole.type === 'Pipeline' ? whole.commands : [];
  const later = stages.includes(stage) ? stages.slice(stages.indexOf(stage) + 1) : [];
  if (later.length === 0 || way === 'lost') return way;
  return later.every(({ pos, end }) => PASSES_ALL.test(script.slice(pos, end))) ? 'piped' : 'lost';
}

/** The first part that picked tests and ran none. */
export async function emptyPartOf(parts: Part[], gate: Gate): Promise<string | undefined> {
  for (const [at, { text, isPlain }] of parts.entries()) {
    // Only all the scripts show what a pipe has cut.
    const scripts = isPlain ? scriptsStartedBy(text, gate.cwd) : gate.scripts;
    // Report files do not say which part wrote them, so none is recent enough.
    const tests = await readTests({ ...gate, scripts, part: at + 1, startedAt: Number.POSITIVE_INFINITY });
    if (tests?.finished && tests.ran === 0) return text;
  }
  return undefined;
}
