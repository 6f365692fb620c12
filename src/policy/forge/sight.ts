// What one look at the forge and at git has found. It is never stored: each write is decided from a look that was made
// after the write before it, so a kill between a write and its record repeats nothing.

import type { CheckResult, Destination, Issue } from '../state/forge.ts';
import type { CodeLine } from '../state/review.ts';

export interface PullRequest {
  number: number;
  url: string;
  state: 'open' | 'merged' | 'closed';
  isDraft: boolean;
  title: string;
  body: string;
  base: string;
}

export interface CiCheck {
  name: string;
  result: CheckResult;
  /** Its own lines, fetched only for a repair. */
  output(): Promise<string>;
}

/** A comment of any kind on the pull request. */
export interface Remark {
  /** Unique among all kinds. */
  id: string;
  author: { login: string; id: number };
  text: string;
  at: number;
  editedAt?: number;
  /** It is on a line and not resolved, or is a review that requests changes. All else is conversation. */
  asksForChange: boolean;
  place?: CodeLine;
  thread?: string;
  url?: string;
}

export interface BranchSight {
  tip: string;
  /** Its tip on the forge. */
  head?: string;
  /** `rewritten`: the user has amended or rebased what was pushed. `theirs`: it has someone else's commits. */
  standing: 'same' | 'ahead' | 'rewritten' | 'theirs';
  baseTip: string;
  /** Where it left the base. */
  fork: string;
  conflicts: string[];
}

export interface Sight {
  issues: Issue[];
  /** The next that someone with write access has labelled. */
  labelled?: { issue: Issue; destination: Destination };
  pull?: PullRequest;
  /** Nothing while another branch is checked out, whose plan STEPS.md then is. */
  branch?: BranchSight;
  checks: CiCheck[];
  /** Those that are new and from people with write access, each with the step that wrote its line. */
  comments: (Remark & { step?: string })[];
  /** The user's own comments that start with `/pitwall`. */
  commands: Remark[];
  /** When each of Pitwall's own comments was posted, by its key. */
  posted: Map<string, number>;
}
