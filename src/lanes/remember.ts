import type { Project } from '../base/project.ts';

const HASH = /^[0-9a-f]{40,64}$/;
const MAX_ANSWERS = 16;

/** For a query whose answer cannot change while it names objects by their hashes. Keeps the latest answers. */
export function remembering<Names extends string[], Answer>(
  query: (project: Project, ...names: Names) => Promise<Answer>,
): typeof query {
  const answers = new Map<string, Answer>();
  return async (project, ...names) => {
    const key = [project.dir, ...names].join(' ');
    const answer = answers.get(key) ?? (await query(project, ...names));
    if (names.every((name) => HASH.test(name))) answers.set(key, answer);
    for (const old of [...answers.keys()].slice(0, -MAX_ANSWERS)) answers.delete(old);
    return answer;
  };
}
