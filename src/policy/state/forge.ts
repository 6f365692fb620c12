// What STATE.yaml holds of issues and the pull request. It names no token, and no address that one is sent to.

import * as z from 'zod';
import { count, flag, hash, list, names } from './values.ts';

/** Questions about the forge belong to no job, and stand under these. */
export const PULL_ID = 'forge:pr';
export const issueId = (number: number): string => `issue:${number}`;
export const isForgeId = (id: string): boolean => /^(forge|issue):/.test(id);

export const issueSchema = z.object({ number: z.number(), title: z.string(), body: z.string(), isOpen: z.boolean() });

/** Repositories as `host/path`: the one that gets the pull request, and the one that gets the push. */
export const destinationSchema = z.object({ repository: z.string(), source: z.string(), base: z.string() });

const takenIssueSchema = z.object({
  number: z.number(),
  title: z.string(),
  /** Of the issue as the user last knew it. */
  digest: z.string(),
  destination: destinationSchema,
  /** Its plan, until that is agreed, and then its cards. */
  errand: z.string().optional(),
  cards: names,
  /** The user wants a plan from its new text. */
  isToBePlanned: flag,
});

export const CHECK_RESULTS = ['pending', 'passed', 'failed', 'failed-on-base', 'cancelled', 'skipped'] as const;

const reviewCommentSchema = z.object({
  id: z.string(),
  author: z.string(),
  excerpt: z.string(),
  thread: z.string().optional(),
  /** Where it is, for a reply that cannot stand in its thread. */
  url: z.string().optional(),
  step: z.string(),
  /** Its step is in flight, and gets it once it has landed. */
  waits: flag,
  /** The landing that followed. It has no commit if it changed nothing. */
  answer: z.object({ commit: hash.optional(), summary: z.string() }).optional(),
});

/** `key` goes into its hidden marker, by which it is found again. */
const postSchema = z.object({ key: z.string(), text: z.string(), thread: z.string().optional() });

export const pullSchema = destinationSchema.extend({
  branch: z.string(),
  /** The branch is yet to be made: for an issue at once, and otherwise on the yes to the push. */
  unmade: z.enum(['for-issue', 'for-push']).optional(),
  mayPush: flag,
  /** The last commit known to be both here and there. */
  pushed: hash.optional(),
  number: z.number().optional(),
  url: z.string().optional(),
  isDraft: flag,
  /** It is marked ready only once, so that someone may make it a draft again. */
  wasReady: flag,
  /** A digest of what its text was last written from. */
  described: z.string().optional(),
  /** The steps that were done before it left the base. */
  earlier: names,
  checks: list(z.object({ name: z.string(), result: z.enum(CHECK_RESULTS) })),
  /** Since when the checks have stood so, and what has been made of that. */
  ci: z.object({ digest: z.string(), since: z.number(), isAsked: flag, isWaived: flag }).optional(),
  repairs: count,
  repair: z.object({ step: z.string(), commit: hash }).optional(),
  /** Someone else's commit on the branch, and whether the user wants it merged. */
  theirs: z.object({ commit: hash, isWanted: flag }).optional(),
  /** Those that have no reply yet. */
  comments: list(reviewCommentSchema),
  outbox: list(postSchema),
  posted: names,
});

export const forgeSchema = z
  .object({
    /** The user wants the forge looked at now, even if the work is paused. */
    requested: flag,
    /** The repositories to which a plan's branch may be pushed without asking. */
    standingYes: names,
    postsQuestions: flag,
    /** The steps whose work came from a forge. */
    steps: names,
    issues: list(takenIssueSchema),
    /** A label brings an issue in only once. */
    issuesTaken: list(z.number()),
    pull: pullSchema.optional(),
    /** The branch of the last pull request, on which no further issue is built. */
    endedBranch: z.string().optional(),
    /** The step whose commit is to have `commit` as its second parent. `change` is all that this brings, as one commit. */
    merge: z.object({ step: z.string(), commit: hash, change: hash }).optional(),
    /** Cards to add to STEPS.md, as Markdown, and cards to open again. Their findings are on record first. */
    unwritten: z.object({ cards: names, reopened: names }).optional(),
    /** The forge is down or limits its callers. */
    outage: z.object({ text: z.string(), retryAt: z.number(), tries: count }).optional(),
  })
  .prefault({});

export type Issue = z.infer<typeof issueSchema>;
export type Destination = z.infer<typeof destinationSchema>;
export type Pull = z.infer<typeof pullSchema>;
export type Post = z.infer<typeof postSchema>;
export type ReviewComment = z.infer<typeof reviewCommentSchema>;
export type CheckResult = (typeof CHECK_RESULTS)[number];
