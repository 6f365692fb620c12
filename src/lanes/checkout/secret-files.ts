// Secrets by their source: the files that the user keeps out of git.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { orUndefined } from '../../base/errors.ts';
import type { Project } from '../../base/project.ts';
import { formsIn, looksRandom } from '../../base/secrets/forms.ts';
import { rememberSecrets, type Secret } from '../../base/secrets/redact.ts';
import { secretParts } from '../../base/secrets/variables.ts';
import { fields, git } from '../git/git.ts';
import { NO_MONITOR } from '../git/tracked-links.ts';
import { hasIncludeFile, INCLUDE_FILE } from '../ignored.ts';

const INSTALLED = /(?:^|\/)(?:node_modules|site-packages|vendor|\.?venv)\//;
const MAX_BYTES = 256 * 1024;
const MAX_INCLUDED = 500;
// Listing walks the checkout, which is too slow for every move.
const FRESH_MS = 3000;

const listings = new Map<string, { at: number; paths: Promise<string[]> }>();
const stamps = new Map<string, string>();

/** From now on this process knows the secrets in ignored `.env` files and their kin, in included files, and in `others`. */
export async function learnFileSecrets(project: Project, others: string[]): Promise<void> {
  let listing = listings.get(project.root);
  if (!listing || Date.now() - listing.at > FRESH_MS) {
    listing = { at: Date.now(), paths: listFiles(project) };
    listings.set(project.root, listing);
    listing.paths.catch(() => listings.delete(project.root));
  }
  for (const path of [...(await listing.paths), ...others]) {
    // What Pitwall cannot read, its workers cannot either.
    const text = orUndefined(() => readIfChanged(resolve(project.root, path)));
    if (text && !text.includes('\0')) rememberSecrets(secretsOfFile(path, text));
  }
}

async function listFiles({ root, dir }: Project): Promise<string[]> {
  const others = async (...how: string[]) =>
    fields(await git(root, [...NO_MONITOR, 'ls-files', '-z', '--others', '--ignored', ...how]));
  const [ignored, included] = await Promise.all([
    others('--exclude-standard', '--directory'),
    hasIncludeFile({ root, dir }) ? others(`--exclude-per-directory=${INCLUDE_FILE}`) : [],
  ]);
  const isOwn = (path: string) => !INSTALLED.test(path);
  const inside = (folder: string) =>
    (orUndefined(() => readdirSync(join(root, folder))) ?? []).map((name) => folder + name);
  const files = ignored.filter(isOwn).flatMap((path) => (path.endsWith('/') ? inside(path) : path));
  return [...files.filter(holdsSecrets), ...included.filter(isOwn).slice(0, MAX_INCLUDED)];
}

/** A secret manager may serve `.env` as a pipe, which must not be opened. */
function readIfChanged(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  if (!stats.isFile() || stats.size > MAX_BYTES || stamps.get(file) === stamp) return undefined;
  stamps.set(file, stamp);
  return readFileSync(file, 'utf8');
}

const ENV_FILE = /^\.env(?:rc)?(?:[._-]|$)|\.env$|^\.dev\.vars|^\.flaskenv$|^\.?secrets?$/i;
const KEY_FILE = /^\.(?:npmrc|pypirc)$|^\.?(?:secrets?|credentials)\.\w+$|\.(?:tfvars|key|pem)$/i;
const SAMPLE = /[._-](?:example|sample|template|dist|defaults?)(?:\.|$)/i;
// Parsers differ on whether a comment needs a space before it.
const COMMENTS = [/\s#.*/, /#.*/];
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
    const values = new Set(quoted === undefined ? COMMENTS.map((comment) => bare.replace(comment, '')) : [quoted]);
    const parts = [...values].flatMap((value) => secretParts(name, value.trim(), { bySource }));
    return parts.map((part) => ({ name: `${name} in ${path}`, value: part }));
  });
  const word = text.trim();
  const isKey = /^[\w+/-]+=*$/.test(word) && looksRandom(word) && /key|token|secret|pass/i.test(path);
  const values = [...formsIn(text).map(({ value }) => value), ...(isKey ? [word] : [])];
  return [...named, ...values.map((value) => ({ name: `in ${path}`, value }))];
}
