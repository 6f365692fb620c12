// Other programs' settings and manifests. Each parser throws for a broken file.
import { parseEnv } from 'node:util';
import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { type Table, tableAt } from '../data.ts';
import { orUndefined } from '../errors.ts';
import { readIfThere } from './files.ts';

/** JSON as harnesses keep their settings: perhaps empty, or with comments and trailing commas. */
export function parseJsonc(text: string): Table {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw new SyntaxError(`${printParseErrorCode(errors[0].error)} at position ${errors[0].offset}`);
  // The clone has ordinary prototypes, and a key named `__proto__` stays a key.
  return tableAt(tree && structuredClone(getNodeValue(tree)));
}

export function parseByName(path: string, text: string): Table {
  if (path.endsWith('.env')) return tableAt(parseEnv(text));
  if (path.endsWith('.toml')) return parseToml(text);
  return /\.ya?ml$/.test(path) ? tableAt(parseYaml(text, { logLevel: 'error' })) : parseJsonc(text);
}

/** Empty if the file is missing or broken: its program says itself what is wrong with it. */
export const settingsIn = (path: string): Table => orUndefined(() => parseByName(path, readIfThere(path) ?? '')) ?? {};
