import { union } from '../base/data.ts';
import type { Project } from '../base/project.ts';
import { redact } from '../base/secrets/redact.ts';
import { oneLine } from '../base/text.ts';
import { DEFAULT_TESTS } from '../config/defaults.ts';
import { changesBetween, type Difference, readFromTree } from '../lanes/git/trees.ts';
import { danglingSubmodules } from '../lanes/submodules.ts';
import type { JobContext } from '../policy/context.ts';
import { gatesToLand } from '../policy/gates/results.ts';
import { numbered, type Suspect } from '../policy/stages/changed-checks.ts';
import type { Candidate } from '../policy/state/results.ts';
import { type Reach, reachOf } from './gate-reach.ts';
import { measureParts, partsOf, withNewInlineTests } from './parts.ts';
import { type Matcher, matcherOf, namesDependencies } from './paths.ts';
import { type Leak, leaksIn, MAX_TEXT_MB, type Scan, type Scanned, scanChanges } from './scan.ts';
import { whyWeakened } from './weakened.ts';

// No check can be turned off in these, so their size is no reason for doubt.
const ASSET =
  /\.(png|jpe?g|gif|webp|avif|tiff?|bmp|psd|pdf|mp[34]|m4[av]|mov|webm|mkv|avi|wav|flac|ogg|[ot]tf|woff2?|zip|t?gz|bz2|xz|zst|7z|tar|bin|db|sqlite3?|parquet|npy|npz|onnx|glb|fbx)$/i;

/** All that Main reads from a tree's diff against the base. `suspects` are checks that this diff cannot show. */
export async function analyseCandidate(
  project: Project,
  context: JobContext,
  tree: string,
  suspects: Suspect[] = [],
): Promise<Candidate> {
  const { attempt } = context;
  const changes = await changesBetween(project, attempt.base, tree);
  const [dangling, reach] = await Promise.all([danglingSubmodules(project, changes), reachOnBase(project, context)]);
  const isTest = testMatcher(context);
  const found: Suspect[] = [];
  const flaws: string[] = [];
  const withInlineTests: Difference[] = [];
  for await (const scanned of scanChanges(project, changes)) {
    const why = doubtsAbout(context, scanned, reach, isTest).join(', and ');
    if (why) found.push({ path: scanned.change.path, why, inStep: false });
    if (withNewInlineTests(scanned.change, scanned.before.text, scanned.after.text))
      withInlineTests.push(scanned.change);
    if (isUnresolved(context, scanned)) flaws.push(`${oneLine(scanned.change.path)} still holds conflict markers`);
  }
  const leaks = (await leaksIn(project, attempt.base, changes)).flatMap(describeLeak);
  return {
    tree,
    files: changes.length,
    added: changes.reduce((sum, change) => sum + change.addedLines, 0),
    removed: changes.reduce((sum, change) => sum + change.removedLines, 0),
    // Only `rescope` holds the whole change against the scope.
    rules: attempt.candidate.rules,
    ...measureParts(partsOf(changes, isTest), withInlineTests),
    checks: numbered(context, [...found, ...suspects, ...attempt.candidate.checks.filter(({ inStep }) => inStep)]),
    flaws: [
      ...dangling.map((path) => `${oneLine(path)} points at a commit that the user's copy of that submodule lacks`),
      ...leaks,
      ...flaws,
    ].slice(0, 20),
    blast: blastRadius(changes.map(({ path }) => path)),
  };
}

export function reachOnBase(project: Project, { attempt, card, config }: JobContext): Promise<Reach> {
  const commands = [...(card ? gatesToLand(card, config) : []), ...(config.setup ? [config.setup] : [])];
  return reachOf(commands, (paths) => readFromTree(project, attempt.base, paths));
}

/** Narrowing what a Tester may write does not make the other tests fair game. */
export const testMatcher = ({ config }: JobContext): Matcher => matcherOf(union(config.tests, DEFAULT_TESTS));

function doubtsAbout({ attempt }: JobContext, { change, before, after }: Scanned, reach: Reach, isTest: Matcher) {
  const isUnread = ({ text, hasNul }: Scan) => text === undefined && !(hasNul && ASSET.test(change.path));
  const isTooLarge = [before, after].some(isUnread) && change.oldBlob !== change.newBlob;
  // With a conflict on record they are a flaw. Without one they may be meant, as in a test of a merge tool.
  const hasMarkers = attempt.conflicts.length === 0 && after.opens > before.opens && after.closes > before.closes;
  return [
    whyWeakened(change, { before: before.text ?? '', after: after.text ?? '' }, reach, isTest),
    isTooLarge && `a file over ${MAX_TEXT_MB} MB cannot be read for weakened checks`,
    hasMarkers && 'conflict markers were added',
  ].filter((why) => typeof why === 'string');
}

const isUnresolved = ({ attempt }: JobContext, { before, after }: Scanned): boolean =>
  attempt.conflicts.length > 0 && after.opens + after.closes > before.opens + before.closes;

function describeLeak({ change, inText, inName }: Leak): string[] {
  const path = oneLine(redact(change.path));
  return [
    ...[...new Set(inText.values())].map((what) => `${path} holds ${what}`),
    ...[...new Set(inName.values())].map((what) => `The name of ${path} holds ${what}`),
  ];
}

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
