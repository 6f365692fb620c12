// Comparisons that do the same when their boundary is moved.

import type { Node } from 'web-tree-sitter';
import { isBinary, isBracket, isBranch, operandsOf, partsOf, statementsIn, unwrapped } from './syntax.ts';

const INDEX = /^([ijk]|idx|index|pos)$/;
const CAP = /(^|\.)MAX_[A-Z_]+$/;
const LENGTH = /^len\(.*\)$|\.(length|len\(\)|size\(\))$/;

/** Moving this comparison's boundary seldom changes what the code does. */
export function isPointlessBoundary(comparison: Node): boolean {
  const { left, operator, right } = operandsOf(comparison) ?? {};
  if (!left || !operator || !right) return false;
  if (operator.type === '<' && INDEX.test(left.text) && boundsLoop(comparison)) return true;
  if (right.text === '0' && /^(<|>=)$/.test(operator.type) && meansNotFound(left)) return true;
  // One more or less under a named cap is nobody's requirement.
  if (CAP.test(right.text)) return true;
  return clampsSlice(comparison, left, right) || picksEither(comparison, left, right);
}

/** A slice that ends just at the length takes all the rest, as the other arm does. A check of bounds fails instead. */
function clampsSlice(comparison: Node, end: Node, length: Node): boolean {
  const branch = aboveBrackets(comparison);
  if (!LENGTH.test(length.text) || !branch || !isBranch(branch)) return false;
  if (/throw|raise|panic|err|false|null|nil|None/i.test(branch.childForFieldName('consequence')?.text ?? ''))
    return false;
  const { text } = functionAround(comparison);
  return [`:${end.text}]`, `..${end.text}]`, `, ${end.text})`].some((slice) => text.includes(slice));
}

function aboveBrackets(node: Node): Node | null {
  let above = node.parent;
  while (above && isBracket(above)) above = above.parent;
  return above;
}

function functionAround(node: Node): Node {
  let scope = node;
  while (scope.parent && !/function|method|lambda|func_literal/.test(scope.type)) scope = scope.parent;
  return scope;
}

/** One more turn either fails every test or reads nothing. */
function boundsLoop(comparison: Node): boolean {
  let above = comparison.parent;
  while (isBinary(above) || isBracket(above)) above = above?.parent ?? null;
  return /^(while|for)_(statement|clause|expression)$/.test(above?.type ?? '');
}

/** A variable that is set to -1, or by a search from an offset, is compared with 0 only for its sign. */
function meansNotFound(name: Node): boolean {
  if (name.type !== 'identifier') return false;
  const settings = functionAround(name).text.matchAll(/([\w$]+) :?= (-1\b(?!\.)|[\w.]+\.(indexOf|find)\([^()]+, )/g);
  return [...settings].some(([, set]) => set === name.text);
}

/** In `if (a > most) most = a` and `a > b ? a : b`, either arm gives the same when the two are equal. */
function picksEither(comparison: Node, left: Node, right: Node): boolean {
  const branch = aboveBrackets(comparison);
  if (!branch || !isBranch(branch)) return false;
  const sides = [left.text, right.text].sort().join();
  const [only, other] = statementsIn(branch.childForFieldName('consequence'));
  const assigned = !other && only?.text.replace(/;$/, '').split(' = ').sort().join();
  const arms = partsOf(branch).filter((part) => !unwrapped(part).equals(comparison));
  return (
    assigned === sides ||
    arms
      .map(({ text }) => text)
      .sort()
      .join() === sides
  );
}
