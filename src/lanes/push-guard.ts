import type { Project } from '../base/project.ts';
import { configEntries } from './git.ts';

/** An environment in which `git push` fails. */
export async function pushGuard({ root }: Project): Promise<Record<string, string>> {
  const urls = await configEntries(root, ['--get-regexp', '^remote\\..*\\.(push)?url$']);
  // The longest match wins, so each whole URL is named to outdo the Human's own rules.
  // Git applies pushInsteadOf only to remotes without a push URL of their own.
  const rules = [
    ['pushInsteadOf', ''],
    ...urls.map(({ key, value }) => [key.endsWith('.pushurl') ? 'insteadOf' : 'pushInsteadOf', value]),
  ];
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const variables = rules.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, `url.no-push://.${key}`],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + rules.length) };
}
