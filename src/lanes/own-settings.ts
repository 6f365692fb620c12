// The git settings that a lane sees: copies of the Human's, so that `git config` there changes nothing of theirs.
import type { ConfigEntry } from './git/git.ts';

// They describe the checkout's own git directory, or would lead a tool into it.
const NOT_COPIED =
  /^(core\.(repositoryformatversion|bare|worktree|hookspath|sparsecheckout(cone)?|splitindex|fsmonitor|ignorestat)$|lfs\.storage$|(extensions|include|includeif|index|gc|maintenance)\.|remote\..*\.pushurl$|url\..*\.pushinsteadof$)/;

const HOLDS_LOGIN = /^(sendemail|github|gitlab)\.|\.(extraheader|cookiefile|\w*(token|password|secret))$/;

// Git 2.31 reads the user's own file instead of the copy, and its conditional parts do not apply to a lane.
const SHAPES_COMMITS = /^(user|author|committer|gpg|commit)\./;

// A project's tests may push between repositories of their own, by path or over plain HTTP.
const NETWORK = ['https://', 'ssh://', 'git://', 'git@'];

const LOGIN_IN_URL = /(?<=https?:\/\/)[^/\s]*@/g;

const withoutLogin = ({ scope, key, value }: ConfigEntry): ConfigEntry => ({
  scope,
  key: key.replace(LOGIN_IN_URL, ''),
  value: value.replace(LOGIN_IN_URL, ''),
});

const entry = (key: string, value: string): ConfigEntry => ({ key, value });
const noPush = (url: string, rule = 'pushInsteadOf'): ConfigEntry => entry(`url.no-push://.${rule}`, url);

/** The text of both files, from all the settings that apply in the checkout at `root`. */
export function ownSettings(
  settings: ConfigEntry[],
  root: string,
  isSha256: boolean,
): { local: string; global: string } {
  const all = settings.filter(({ key }) => !HOLDS_LOGIN.test(key)).map(withoutLogin);
  const copied = all.filter(({ key }) => !NOT_COPIED.test(key));
  const inScope = (wanted: string) => copied.filter(({ scope }) => scope === wanted);
  const global = inScope('global');
  const forCommits = global.filter(({ key }) => SHAPES_COMMITS.test(key));
  const local = [inScope('local'), inScope('worktree')].reduce(overridden, forCommits);
  // The longest match wins, so each whole URL is named to outdo the Human's own rules.
  // Git applies pushInsteadOf only to remotes without a push URL of their own.
  const remotes = all
    .filter(({ key }) => /^remote\..*\.(push)?url$/.test(key))
    .map(({ key, value }) => noPush(value, key.endsWith('.pushurl') ? 'insteadOf' : undefined));
  return {
    global: renderSettings([...global, ...remotes, ...[root, ...NETWORK].map((start) => noPush(start))]),
    local:
      formatSettings(isSha256) +
      renderSettings([...local, entry('gc.auto', '0'), entry('maintenance.auto', 'false'), noPush('')]),
  };
}

/** The least with which git can read a repository. */
export const formatSettings = (isSha256: boolean): string =>
  renderSettings(
    isSha256 ? [entry('core.repositoryformatversion', '1'), entry('extensions.objectformat', 'sha256')] : [],
  );

/** In one file, a key that came twice could not be set again. */
function overridden(earlier: ConfigEntry[], later: ConfigEntry[]): ConfigEntry[] {
  const keys = new Set(later.map(({ key }) => key));
  return [...earlier.filter(({ key }) => !keys.has(key)), ...later];
}

const renderSettings = (entries: ConfigEntry[]): string => entries.map(renderEntry).join('');

function renderEntry({ key, value }: ConfigEntry): string {
  const [, section, subsection, name] = /^([^.]+)\.(?:(.*)\.)?([^.]+)$/s.exec(key) ?? [];
  const head = subsection === undefined ? section : `${section} ${quoted(subsection)}`;
  return name ? `[${head}]\n\t${name} = ${quoted(value)}\n` : '';
}

const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
