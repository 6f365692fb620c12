import type { CiCheck, PullRequest, Remark } from '../policy/forge/sight.ts';
import type { Issue } from '../policy/state/forge.ts';
import type { Api } from './api.ts';

export type Author = Remark['author'];

/** Paths on one host: the repository that gets the pull request, and the one that holds its branch. */
export interface Repositories {
  target: string;
  source: string;
}

export interface NewPull {
  branch: string;
  base: string;
  title: string;
  body: string;
}

/** All that Pitwall asks of a forge. Text comes back as it was written; `untrusted.ts` makes it fit to use. */
export interface Forge {
  me(): Promise<string>;
  defaultBranch(): Promise<string>;
  /** Nothing if there is no such branch. */
  tipOf(repository: string, branch: string): Promise<string | undefined>;
  mayWrite(author: Author): Promise<boolean>;

  /** Nothing if there is none, or if the number is a pull request's. */
  issue(number: number): Promise<Issue | undefined>;
  /** The first page of those that are open, newest first. */
  recentIssues(): Promise<Issue[]>;
  /** Those that are open. */
  labelled(label: string): Promise<Issue[]>;
  /** Who last put the label on it. */
  labeller(number: number, label: string): Promise<Author | undefined>;

  pull(number: number): Promise<PullRequest>;
  findOpenPull(branch: string): Promise<PullRequest | undefined>;
  openDraft(pull: NewPull): Promise<PullRequest>;
  setBody(pull: PullRequest, body: string): Promise<void>;
  markReady(pull: PullRequest): Promise<void>;

  /** With a pull request, the commit is its head. */
  checks(commit: string, pull?: PullRequest): Promise<CiCheck[]>;
  remarks(pull: PullRequest): Promise<Remark[]>;
  post(pull: PullRequest, text: string, thread?: string): Promise<void>;
}

export type MakeForge = (api: Api, repositories: Repositories) => Forge;

/** With `passes`, only time is needed. Anything else is for the user. */
export class ForgeError extends Error {
  constructor(
    message: string,
    readonly about: { status?: number; passes?: boolean; retryAt?: number } = {},
  ) {
    super(message);
  }
}

/** For a branch's name in a path. */
export const escapePath = (path: string): string => path.split('/').map(encodeURIComponent).join('/');
