import type { Project } from '../../base/project.ts';

const HASH = /^[0-9a-f]{40,64}$/;

/** For a query whose answer cannot change while it names objects by their hashes. Keeps the `most` latest answers. */
export function remembering<Names extends string[], Answer>(
  query: (project: Project, ...names: Names) => Promise<Answer>,
  most = 16,
): typeof query {
  const answers = new Map<string, Promise<Answer>>();
  return (project, ...names) => {
    if (!names.every((name) => HASH.test(name))) return query(project, ...names);
    const key = [project.dir, ...names].join(' ');
    const answer = answers.get(key) ?? query(project, ...names);
    answers.set(key, answer);
    answer.catch(() => answers.delete(key));
    for (const old of [...answers.keys()].slice(0, -most)) answers.delete(old);
    return answer;
  };
}
