// The faults that are put in. Each keeps the code's names in use, so that it still builds.

import type { Node } from 'web-tree-sitter';
import type { Splice } from '../base/text.ts';
import { hasAridCondition, isAridChange } from './arid.ts';
import { isPointlessBoundary } from './boundaries.ts';
import type { Grammar } from './mutant.ts';
import { conditionOf, isAssignment, isBranch, isCall, isText, operandsOf, partsOf, unwrapped } from './syntax.ts';

export interface Edit {
  /** What people are shown. */
  node: Node;
  line: number;
  splice: Splice;
  removes?: boolean;
  /** Of a line's edits, the lowest is taken. */
  rank: number;
}

const RANKS = { comparison: 1, logic: 2, condition: 3, removal: 4, result: 5, arithmetic: 6 };

const pairs = (...both: [string, string][]) => new Map(both.flatMap(([a, b]) => [[a, b] as const, [b, a] as const]));

const BOUNDARIES = pairs(['<', '<='], ['>', '>=']);
const EQUALITIES = pairs(['==', '!='], ['===', '!=='], ['is', 'is not'], ['in', 'not in']);
const LOGIC = pairs(['&&', '||'], ['and', 'or']);
const ARITHMETIC = new Map([...pairs(['+', '-'], ['*', '/']), ['%', '*'], ['//', '*']]);
const TRUTHS = pairs(['true', 'false'], ['True', 'False']);

const replacing = (node: Node, text: string, rank: number, shown = node): Edit => ({
  node: shown,
  line: node.startPosition.row + 1,
  splice: { start: node.startIndex, end: node.endIndex, text },
  rank,
});

export const editsOf = (node: Node, grammar: Grammar): Edit[] =>
  [swapOperator, falsifyCondition, removeStatement, flipResult].flatMap((operator) => operator(node, grammar) ?? []);

function swapOperator(node: Node, grammar: Grammar): Edit | undefined {
  const operands = operandsOf(node);
  if (!operands) return undefined;
  const { left, operator, right } = operands;
  const swapped = (table: Map<string, string>, rank: number) => {
    const other = table.get(operator.type);
    return other ? replacing(operator, other, rank, node) : undefined;
  };
  if (BOUNDARIES.has(operator.type))
    return isPointlessBoundary(node) ? undefined : swapped(BOUNDARIES, RANKS.comparison);
  if (operator.type === 'in' && grammar !== 'python') return undefined;
  const joinsText = [left, right].some((side) => isText(side) || /["'`]/.test(side.text));
  return (
    swapped(EQUALITIES, RANKS.comparison) ??
    swapped(LOGIC, RANKS.logic) ??
    (joinsText ? undefined : swapped(ARITHMETIC, RANKS.arithmetic))
  );
}

function falsifyCondition(node: Node, grammar: Grammar): Edit | undefined {
  const condition = isBranch(node) && !hasAridCondition(node) ? conditionOf(node) : undefined;
  // These declare a name, which no `&&` can follow.
  if (!condition || /^let_|^declaration$/.test(condition.type)) return undefined;
  const isLoose = /\|\||\bor\b|\?|\bif\b|[^=!<>]=[^=]|,/.test(condition.text) && !isCall(condition);
  const kept = isLoose ? `(${condition.text})` : condition.text;
  // C before C23 has no `false` without a header.
  const never = grammar === 'python' ? 'False and' : grammar === 'cpp' ? '0 &&' : 'false &&';
  return replacing(condition, `${never} ${kept}`, RANKS.condition);
}

function removeStatement(node: Node, grammar: Grammar): Edit | undefined {
  const isBare = grammar === 'go' && isAssignment(node);
  const [inner] = node.type === 'expression_statement' ? partsOf(node) : isBare ? [node] : [];
  const action = inner && unwrapped(inner);
  if (!action || !(isCall(action) || isAssignment(action)) || isAridChange(action)) return undefined;
  // The head of a loop or an `if` has no room for another kind of statement.
  if (/^(for_clause|if_statement|\w+_switch_statement)$/.test(node.parent?.type ?? '') && grammar === 'go')
    return undefined;
  // In Python, an assignment to a plain name may be its declaration.
  if (action.type === 'assignment' && !/^(attribute|subscript)$/.test(action.firstNamedChild?.type ?? ''))
    return undefined;
  return { ...replacing(node, withoutEffect(node.text, grammar), RANKS.removal), removes: true };
}

function withoutEffect(statement: string, grammar: Grammar): string {
  if (grammar === 'python') return 'pass';
  if (grammar === 'go' || grammar === 'rust') return `if false { ${statement} }`;
  // The braces keep an `else` that follows with its own `if`.
  return `{ if (${grammar === 'cpp' ? '0' : 'false'}) { ${statement} } }`;
}

function flipResult(node: Node): Edit | undefined {
  const [value, other] = /^return_(statement|expression)$/.test(node.type) ? partsOf(node) : [];
  const opposite = value && !other && TRUTHS.get(value.text);
  return opposite ? replacing(value, opposite, RANKS.result, node) : undefined;
}
