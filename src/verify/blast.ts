import type { Candidate } from '../policy/state/results.ts';
import { namesDependencies } from './paths.ts';

const WORDS: Record<string, string> = {
  security:
    'auth authn authz authenticate authentication authorize authorization authorisation login logout signin oauth oidc saml sso jwt session sessions permission permissions rbac acl password passwords crypto csrf cors security sandbox',
  secrets: 'secret secrets credential credentials vault keystore keychain pem',
  deployment:
    'ci circleci buildkite travis jenkinsfile deploy deployment deployments docker dockerfile k8s kubernetes helm terraform tf tfvars ansible procfile',
  api: 'api apis openapi swagger graphql proto',
  schema: 'schema schemas migration migrations migrate prisma sql',
};

const PATHS: Record<string, (path: string) => boolean> = {
  secrets: (path) => /(^|\/)\.env(\.|$)|\.(key|p12|pfx)$/.test(path),
  deployment: (path) => /(^|\/)\.github\/(workflows|actions)\/|(^|\/)compose\.ya?ml$/.test(path),
  dependencies: namesDependencies,
};

/** The kinds of change that reach further than their diff shows, each with the first path that shows it. */
export function blastRadius(paths: string[]): Candidate['blast'] {
  const worded = paths.map((path) => ({ path, words: wordsOf(path) }));
  return Object.keys({ ...WORDS, ...PATHS }).flatMap((kind) => {
    const telling = WORDS[kind]?.split(' ') ?? [];
    const hit = worded.find(({ path, words }) => PATHS[kind]?.(path) || telling.some((word) => words.has(word)));
    return hit ? { kind, path: hit.path } : [];
  });
}

/** Whole words only: `authors.ts` is not `auth`, but `useAuth.ts`, `OAuth2.ts` and `APIClient.ts` are split. */
function wordsOf(path: string): Set<string> {
  const parts = path.split(/[^A-Za-z0-9]+/);
  const humps = parts.flatMap((part) => part.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []);
  return new Set([...parts, ...humps].map((word) => word.toLowerCase()));
}
