import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  Parser,
  type YAMLError,
} from 'yaml';
import { FileError } from '../errors.ts';
import { oneLine } from '../text.ts';

const MAX_DEPTH = 32;
const MAX_ALIASES = 100;
const QUOTE_IT = 'If this is text, put it in quotes.';

export type YamlPath = readonly PropertyKey[];

export interface YamlFile {
  file: string;
  text: string;
  document: Document.Parsed;
  /** Null for a file with no content. */
  value: unknown;
  /** `text` leaves every scalar but null as it was typed, so that the command `true` or the model `5.10` survives. */
  scalars: 'typed' | 'text';
}

type Fail = (offset: number, cause: string) => FileError;

export function parseYaml(text: string, file: string, scalars: YamlFile['scalars']): YamlFile {
  const schema = scalars === 'text' ? { schema: 'failsafe', customTags: ['null' as const] } : {};
  const fail: Fail = (offset, cause) => new FileError({ file, line: lineAt(text, offset), cause });
  // The library's own check for duplicate keys is quadratic.
  const composer = new Composer({ ...schema, merge: true, uniqueKeys: false, logLevel: 'error' });
  const [document, second] = composer.compose(parseTokens(text, fail), true, text.length);
  if (!document || second)
    throw fail(second?.range[0] ?? 0, 'A second YAML document starts here. Remove the "---" line.');
  const [error] = document.errors;
  if (error) throw fail(error.pos[0], explain(error, text));
  checkNodes(document, fail);
  try {
    return { file, text, document, scalars, value: document.toJS({ maxAliasCount: MAX_ALIASES + 1 }) };
  } catch {
    throw fail(Math.max(0, text.search(/<<|\*/)), 'The aliases here cannot be expanded. Write their values out.');
  }
}

/** An error at the deepest part of `path` that the file has. */
export function errorAt({ file, text, document }: YamlFile, path: YamlPath, cause: string): FileError {
  let node: unknown = document.contents;
  let offset = document.contents?.range[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find(({ key }) => keyText(key) === String(step)) : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const place = pair?.key ?? node;
    if (isNode(place) && place.range) offset = place.range[0];
  }
  return new FileError({ file, line: lineAt(text, offset), cause });
}

/** `jobs[0].id` */
export function describePath(path: YamlPath): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`));
  return oneLine(steps.join('').slice(1), 80);
}

export const keyText = (key: unknown): string => String((isScalar(key) ? key.source : key) ?? '');

/** The lexer knows no lone carriage return, nor the no-break spaces that come with text pasted from a web page. */
export const lex = (text: string): Iterable<string> =>
  new Lexer().lex(text.replace(/\r(?!\n)/g, '\n').replaceAll('\u00a0', ' '));

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;

function explain({ code, message, pos: [at] }: YAMLError, text: string): string {
  if (text.startsWith('```', at)) return 'A Markdown code fence is not YAML. Remove the ``` lines.';
  if (code === 'TAB_AS_INDENT') return 'YAML cannot be indented with tabs. Use spaces.';
  if (code === 'MULTILINE_IMPLICIT_KEY' && /^\w+(?::\S| ?=)/.test(text.slice(at, at + 80)))
    return 'A key needs a colon and a space after it. Write it as "key: value".';
  return `This is not valid YAML: ${oneLine(message, 120)}. Check the indentation. ${QUOTE_IT}`;
}

/** Depth is limited as the text is read, since building a deep document would overflow the stack. */
function* parseTokens(text: string, fail: Fail): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH + 1)
      throw fail(parser.offset - 1, `This is nested more than ${MAX_DEPTH} levels deep. Flatten it.`);
  }
  yield* parser.end();
}

function checkNodes(document: Document.Parsed, fail: Fail): void {
  const finishedAnchors = new Set<string>();
  let aliases = 0;
  const check = (node: unknown): void => {
    if (!isNode(node)) return;
    const offset = node.range?.[0] ?? 0;
    if (isAlias(node)) {
      if (++aliases > MAX_ALIASES) throw fail(offset, `A file may use ${MAX_ALIASES} aliases. Write the values out.`);
      if (finishedAnchors.has(node.source)) return;
      throw fail(offset, `YAML reads "*${oneLine(node.source, 40)}" as an alias, but none is defined. ${QUOTE_IT}`);
    }
    // `! grep TODO` would otherwise lose its "!" and mean the opposite.
    if (node.tag && !node.tag.startsWith('tag:')) throw fail(offset, `YAML reads a leading "!" as a tag. ${QUOTE_IT}`);
    if (node.anchor) finishedAnchors.delete(node.anchor);
    if (isSeq(node)) for (const item of node.items) check(item);
    const keys = new Set<string>();
    for (const { key, value } of isMap(node) ? node.items : []) {
      const at = (isNode(key) && key.range?.[0]) || offset;
      if (isCollection(key) || isAlias(key)) throw fail(at, `A key must be a plain word. ${QUOTE_IT}`);
      const name = keyText(key);
      if (keys.has(name)) throw fail(at, `"${oneLine(name, 40)}" is set twice. Keep one of the two.`);
      keys.add(name);
      check(value);
    }
    if (node.anchor) finishedAnchors.add(node.anchor);
  };
  check(document.contents);
}
