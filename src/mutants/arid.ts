// Code whose mutants no sensible test would notice.

import type { Node } from 'web-tree-sitter';
import {
  calleeOf,
  conditionOf,
  isAssignment,
  isBranch,
  isCall,
  isFunction,
  partsOf,
  statementsIn,
  unwrapped,
} from './syntax.ts';

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

const ARID_CALL = anyOf(
  // Logs and metrics
  /(^|[.:>_])(console|s?log|[kg]log|logg(er|ing)|logrus|spdlog|tracing|warnings|metrics?|stats[dm]?|telemetry|span|tracer)(\.|::|->)/,
  /(^|[.:>_])(debug|trace|info|warn|warning|dbg|eprintln|perror|syslog|printStackTrace)f?!?$/,
  /^(this\.|self\.)?_?log(_\w+|f|ger|error|warn(ing)?|info|debug|message)?$|^System\.err\./,
  // Time
  /(^|[.:_])(u|nano)?sleep(_for)?$|(^|\.)(set\w*(Timeout|Deadline)|clearTimeout|unref)$/,
  // Capacity and resources
  /(^|[.:>])(reserve|with_capacity|ensureCapacity|shrink_to_fit|grow|make|f?flush|f?close|dispose|r?(un)?lock)$/,
  /(^|[.:>_])(free|va_end)$/,
  // Assertions
  /(^|[._])(assert\w*|invariant|unreachable|todo|unimplemented)!?$/,
);
const ARID_TYPE =
  /^(ERROR|import_\w+|type_(alias_declaration|annotation|arguments)|interface_declaration|decorator|(static_)?assert_\w+|defer_statement|preproc_(function_)?def|template_argument_list|attribute_item)$/;
const ARID_FUNCTION = /^(toString|hashCode|__repr__|__hash__|__del__|GoString|finalize)$/;
const ARID_CONDITION = anyOf(
  /__name__|TYPE_CHECKING|require\.main|import\.meta\.main|NODE_ENV/,
  /\b(is_?)?(debug|verbose|trace)(_?enabled)?\b|is_?enabled_?for|\bcached?\b/,
  // One machine cannot take both arms.
  /\b(sys\.(platform|version_info)|os\.name|process\.platform|runtime\.GOOS|(is_?)?win(dows|32)?)\b/,
);
const PLATFORM_MACRO = /\b_*(WIN(32|64)|MSC_VER|APPLE|linux|unix|CYGWIN|MINGW\d*|ANDROID|\w*BSD|clang|GNUC)_*\b/;
const ARID_NAME = /timeout|deadline|interval|delay|backoff|capacity|buf(fer)?_?size|cache/i;
const EMPTY = /^(undefined|null|None|nil|nullptr|NULL|\[\]|\{\}|""|''|0|false|False)$/;

export const isGenerated = (text: string): boolean =>
  /@generated|generated\b.*\bdo not (edit|modify)|auto-?generated/i.test(text.slice(0, 600));

/** Nothing in it is mutated. */
export function isArid(node: Node): boolean {
  if (ARID_TYPE.test(node.type) || isInlineTest(node)) return true;
  if (isCall(node)) return ARID_CALL.test(calleeOf(node)) || /^fprintf\(\s*stderr/.test(node.text);
  if (isFunction(node)) return ARID_FUNCTION.test(node.childForFieldName('name')?.text ?? '');
  if (node.type === 'expression_statement' && /^(std::)?(cerr|clog)\b|^D?LOG\w*\(/.test(node.text)) return true;
  const name = node.childForFieldName('name') ?? (isAssignment(node) ? node.childForFieldName('left') : undefined);
  if (name && /declarator|assignment|const_|var_spec/.test(node.type) && !isFunctionValue(node))
    return ARID_NAME.test(name.text);
  const { parent } = node;
  if (parent && /^preproc_(el)?if/.test(parent.type)) return isOutOfBuild(node, parent);
  if (!parent || !isBranch(parent)) return false;
  // With its brackets, in the languages that have them.
  const condition = parent.childForFieldName('condition') ?? conditionOf(parent);
  return Boolean(condition?.equals(node)) && hasAridCondition(parent);
}

export const hasAridCondition = (branch: Node): boolean =>
  ARID_CONDITION.test(conditionOf(branch)?.text ?? '') || onlyDoesArid(branch);

/** The condition of an `#if` is no code, and one machine compiles only one arm of a choice by platform. */
function isOutOfBuild(node: Node, directive: Node): boolean {
  const condition = directive.childForFieldName('condition') ?? directive.childForFieldName('name');
  return Boolean(condition && (condition.equals(node) || PLATFORM_MACRO.test(condition.text)));
}

const isFunctionValue = (node: Node): boolean => /function|lambda|func_literal/.test(node.lastNamedChild?.type ?? '');

/** Rust's, which are marked by the attributes before them. */
function isInlineTest(node: Node): boolean {
  if (!node.type.endsWith('_item')) return false;
  for (let mark = node.previousNamedSibling; mark?.type === 'attribute_item'; mark = mark.previousNamedSibling)
    if (/\btest\b/.test(mark.text) && !/\bnot\(/.test(mark.text)) return true;
  return false;
}

function onlyDoesArid(branch: Node): boolean {
  const statements = ['consequence', 'alternative'].flatMap((arm) => statementsIn(branch.childForFieldName(arm)));
  const actionOf = (statement: Node) =>
    unwrapped((statement.type === 'expression_statement' && partsOf(statement)[0]) || statement);
  return statements.length > 0 && statements.every((statement) => isArid(statement) || isArid(actionOf(statement)));
}

/** Leaving out this call or assignment shows nothing. */
export function isAridChange(action: Node): boolean {
  if (isCall(action)) return isArid(action) || /^(super|this)$/.test(calleeOf(action));
  const value = action.childForFieldName('right');
  return isArid(action) || EMPTY.test(value?.text ?? '') || /^(module\.)?exports\b/.test(action.text);
}
