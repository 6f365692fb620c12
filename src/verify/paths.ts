import { posix } from 'node:path';
import picomatch from 'picomatch';

export type Matcher = (path: string) => boolean;

const MANIFEST =
  /^(package\.json|deno\.jsonc?|pyproject\.toml|setup\.(py|cfg)|Pipfile|requirements.*\.(txt|in)|Cargo\.toml|go\.mod|Gemfile|composer\.json|pom\.xml|build\.gradle(\.kts)?|mix\.exs|pubspec\.yaml|Package\.swift|pnpm-workspace\.yaml|.*\.(cs|fs|vb)proj)$/;

const LOCKFILES = {
  'package.json': ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb'],
  'deno.json': ['deno.lock'],
  'pyproject.toml': ['uv.lock', 'poetry.lock', 'pdm.lock'],
  Pipfile: ['Pipfile.lock'],
  'Cargo.toml': ['Cargo.lock'],
  'go.mod': ['go.sum'],
  Gemfile: ['Gemfile.lock'],
  'composer.json': ['composer.lock'],
  'mix.exs': ['mix.lock'],
  'pubspec.yaml': ['pubspec.lock'],
  'Package.swift': ['Package.resolved'],
};
const MANIFESTS = new Map(Object.entries(LOCKFILES).flatMap(([name, locks]) => locks.map((lock) => [lock, name])));

/** The name of the manifest that a lockfile belongs to. */
export const manifestOf = (path: string): string | undefined => MANIFESTS.get(posix.basename(path));

export const namesDependencies = (path: string): boolean =>
  MANIFEST.test(posix.basename(path)) || manifestOf(path) !== undefined;

/** Each pattern is a file, a folder or a glob. A part that `exists` as written, such as `app/[slug]`, is no glob. */
export function matcherOf(patterns: string[], exists: Matcher = () => false): Matcher {
  const escapedIfReal = (part: string, index: number, parts: string[]) =>
    exists(parts.slice(0, index + 1).join('/')) && !part.includes('*') ? part.replace(/[^\w.]/g, '\\$&') : part;
  const matchers = patterns.map((written): Matcher => {
    const pattern = posix.normalize(written).replace(/^\/|\/$/g, '');
    if (pattern === '.' || pattern === '') return (path) => !path.startsWith('../');
    const glob = pattern.split('/').map(escapedIfReal).join('/');
    let compiled: Matcher | undefined;
    return (path) => {
      if (path === pattern || path.startsWith(`${pattern}/`)) return true;
      // Compiling takes a while, and most runs leave no path to try.
      compiled ??= picomatch([glob, `${glob}/**`], { dot: true, nonegate: true });
      return compiled(path);
    };
  });
  // macOS and editors differ in how they compose accents.
  return (path) =>
    matchers.some((matches) => matches(path) || matches(path.normalize('NFC')) || matches(path.normalize('NFD')));
}
