// Secrets by their source: the files that the Human keeps out of git.
import { basename } from 'node:path';
import { looksRandom } from './dummies.ts';
import { formsIn } from './forms.ts';
import type { Secret } from './known.ts';
import { secretParts } from './variables.ts';

const ENV_FILE = /^\.env(?:rc)?(?:[._-]|$)|\.env$|^\.dev\.vars|^\.flaskenv$|^\.?secrets?$/i;
const KEY_FILE = /^\.(?:npmrc|pypirc)$|^\.?(?:secrets?|credentials)\.\w+$|\.(?:tfvars|key|pem)$/i;
const SAMPLE = /[._-](?:example|sample|template|dist|defaults?)(?:\.|$)/i;
// `NAME=value` as a shell has it, and `name: value` as YAML, JSON and their kin do.
const PAIR =
  /(?<![\w.-])([A-Za-z_][\w.-]{0,99})["']?[ \t]*(?:=>?|:(?!\/\/))[ \t]*(?:"((?:[^"\\]|\\.){0,8192})"|'([^']{0,8192})'|`([^`]{0,8192})`|([^\s"'{[][^\r\n]*))/g;

/** Whether an ignored file of this name is there to hold secrets. */
export const holdsSecrets = (path: string): boolean =>
  [ENV_FILE, KEY_FILE].some((pattern) => pattern.test(basename(path))) && !SAMPLE.test(basename(path));

export function secretsOfFile(path: string, text: string): Secret[] {
  // Elsewhere a random value is as likely a hash.
  const bySource = ENV_FILE.test(basename(path));
  const named = [...text.matchAll(PAIR)].flatMap(([, name = '', double, single, ticked, bare = '']) => {
    const quoted = double ?? single ?? ticked;
    // Parsers differ on whether a comment needs a space before it.
    const values = new Set(
      quoted === undefined ? [/\s#.*/, /#.*/].map((comment) => bare.replace(comment, '')) : [quoted],
    );
    const parts = [...values].flatMap((value) => secretParts(name, value.trim(), { bySource }));
    return parts.map((part) => ({ name: `${name} in ${path}`, value: part }));
  });
  const word = text.trim();
  const isKey = /^[\w+/-]+=*$/.test(word) && looksRandom(word) && /key|token|secret|pass/i.test(path);
  const values = [...formsIn(text).map(({ value }) => value), ...(isKey ? [word] : [])];
  return [...named, ...values.map((value) => ({ name: `in ${path}`, value }))];
}
