// Reading the checkout's ignored files for the secrets in them.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { attempt } from '../../base/errors.ts';
import type { Project } from '../../base/project.ts';
import { holdsSecrets, secretsOfFile } from '../../base/secrets/files.ts';
import { rememberSecrets } from '../../base/secrets/known.ts';
import { fields, git } from '../git/git.ts';
import { NO_MONITOR } from '../git/tracked-links.ts';
import { hasIncludeFile, INCLUDE_FILE } from '../included.ts';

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
    const text = attempt(() => readIfChanged(resolve(project.root, path)));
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
    (attempt(() => readdirSync(join(root, folder))) ?? []).map((name) => folder + name);
  const files = ignored.filter(isOwn).flatMap((path) => (path.endsWith('/') ? inside(path) : path));
  return [...files.filter(holdsSecrets), ...included.filter(isOwn).slice(0, MAX_INCLUDED)];
}

/** A secret manager may serve `.env` as a pipe, which must not be opened. */
function readIfChanged(file: string): string | undefined {
  const stats = statSync(file);
  const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  if (!stats.isFile() || stats.size > MAX_BYTES || stamps.get(file) === stamp) return undefined;
  stamps.set(file, stamp);
  return readFileSync(file, 'utf8');
}
