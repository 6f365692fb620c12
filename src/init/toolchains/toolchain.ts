import type { Survey } from '../../gates/calls/survey.ts';

/** What one kind of project needs in a fresh clone. Commands and paths start from the folder in which it was found. */
export interface Toolchain {
  name: string;
  manifest: string;
  setup?: string[];
  /** Gates that run no test: linters, type checks and builds. */
  checks?: string[];
  tests: string[];
  /** What its commands make, and git should ignore. A folder ends in a slash. */
  leaves?: string[];
  /** Folders whose contents it checks by itself, so that they can stay between proofs. */
  caches?: string[];
  /** What was left out, and why. */
  notes?: string[];
  /** Whether its gates see to a project of the same kind in a folder below. By default they do if they run tests. */
  covers?(inner: Survey): boolean;
}

/** `project` is the folder in which `init` runs, which is `survey` or lies above it. */
export type Detect = (survey: Survey, project: Survey) => Toolchain | undefined;

/** A lockfile that is not committed is written anew by each install. */
export const looseLockfile = (survey: Survey, name: string): string[] => (survey.isCommitted(name) ? [] : [name]);

/** A script that was committed without its executable bit needs its interpreter named. */
export const startScript = (survey: Survey, path: string, interpreter = 'sh'): string =>
  survey.isExecutable(path) ? `${path.includes('/') ? '' : './'}${path}` : `${interpreter} ${path}`;

/** Folders whose projects are not the product. */
export const ASIDE =
  /(^|\/)([._][^/]+|node_modules|vendor(-bin)?|third[-_]?party|external|deps|docs?|documentation|website|examples?|samples?|demos?|playground|templates?|(test)?fixtures?|testdata|e2e|bench(es|marks?)?|fuzz|hack|archive|dist|build|buildSrc|v?env)(\/|$)/i;
