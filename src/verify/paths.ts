import { posix } from 'node:path';
import picomatch from 'picomatch';

export type Matcher = (path: string) => boolean;

const MANIFEST =
  /^(package\.json|deno\.jsonc?|pyproject\.toml|setup\.(py|cfg)|Pipfile|requirements.*\.(txt|in)|Cargo\.toml|go\.mod|Gemfile|composer\.json|pom\.xml|build\.gradle(\.kts)?|mix\.exs|pubspec\.yaml|Package\.swift|pnpm-workspace\.yaml|.*\.(cs|fs|vb)proj)$/;

const LOCKFILES: Record<string, string> = {
  'package-lock.json': 'package.json',
  'npm-shrinkwrap.json': 'package.json',
  'pnpm-lock.yaml': 'package.json',
  'yarn.lock': 'package.json',
  'bun.lock': 'package.json',
  'bun.lockb': 'package.json',
  'deno.lock': 'deno.json',
  'uv.lock': 'pyproject.toml',
  'poetry.lock': 'pyproject.toml',
  'pdm.lock': 'pyproject.toml',
  'Pipfile.lock': 'Pipfile',
  'Cargo.lock': 'Cargo.toml',
  'go.sum': 'go.mod',
  'Gemfile.lock': 'Gemfile',
  'composer.lock': 'composer.json',
  'mix.lock': 'mix.exs',
  'pubspec.lock': 'pubspec.yaml',
  'Package.resolved': 'Package.swift',
};

/** The name of the manifest that a lockfile belongs to. */
export const manifestOf = (path: string): string | undefined =>
  Object.hasOwn(LOCKFILES, posix.basename(path)) ? LOCKFILES[posix.basename(path)] : undefined;

export const namesDependencies = (path: string): boolean =>
  MANIFEST.test(posix.basename(path)) || manifestOf(path) !== undefined;

/** Each pattern is a file, a folder or a glob. A part that `exists` as written, such as `app/[slug]`, is no glob. */
export function matcherOf(patterns: string[], exists: Matcher = () => false): Matcher {
  const matchers = patterns.map((written): Matcher => {
    const pattern = posix.normalize(written).replace(/^\/|\/$/g, '');
    if (pattern === '.' || pattern === '') return (path) => !path.startsWith('../');
    const glob = pattern
      .split('/')
      .map((part, index, parts) =>
        exists(parts.slice(0, index + 1).join('/')) && !part.includes('*') ? part.replace(/[^\w.]/g, '\\$&') : part,
      )
      .join('/');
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
