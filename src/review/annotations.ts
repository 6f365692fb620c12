// What is said about lines of a step's code. To show something new at its lines, add a row to the table.

import type { Finding } from '../base/contract.ts';
import type { Style } from '../base/styled/style.ts';
import type { Card } from '../memory/plan.ts';
import { type ProjectState, titleOf } from '../policy/context.ts';
import type { Job } from '../policy/jobs/kind.ts';
import { commentsOn } from '../policy/review/list.ts';
import { itemsOf } from '../policy/stages/items.ts';
import { doubtsOn } from '../policy/stages/summaries.ts';
import type { Attempt } from '../policy/state/attempt.ts';
import type { CodeLine } from '../policy/state/review.ts';
import { describeUnnoticed } from '../policy/strength/describe.ts';
import { mutantsOf } from '../policy/strength/standing.ts';
import { partsOf } from '../verify/refs.ts';

/** `job` is in flight, or as it was when the step landed. It is gone with the evidence. */
interface Step extends ProjectState {
  card: Card;
  job?: Job;
}

interface Said {
  /** Who says it, or what it is. */
  by: string;
  text: string;
  /** Line 0 is the file as a whole. */
  place?: CodeLine;
}

export interface Annotation extends Said {
  kind: keyof typeof KINDS;
  step: string;
}

interface AnnotationKind {
  style: Style;
  /** It is shown above the diff if it has no place in it. */
  isKept?: boolean;
  /** It asked for a change, so what has changed at its line is shown with it. */
  showsChange?: boolean;
  find(step: Step): Said[];
}

/** In the order in which they stand below a line. */
const KINDS = {
  evidence: {
    style: 'dim',
    find: ({ config, card, job }) => {
      const items = new Map(itemsOf(card, job).map(({ id, text }) => [id, text]));
      return (job?.attempts[0].handoffs ?? []).flatMap(({ role, evidence, holdsFor }) =>
        evidence.map(({ id, ref, note }) => ({
          by: `✓ ${titleOf(config, role)}, ${id.replace(`${card.id}.`, '')}`,
          text: [items.get(id), note].filter(Boolean).join(' — '),
          place: placeIn(ref, holdsFor),
        })),
      );
    },
  },
  mended: {
    style: 'dim',
    showsChange: true,
    find({ config, job }) {
      const open = job?.attempts[0].findings.map(({ problem }) => problem) ?? [];
      return (job?.objections ?? []).flatMap(({ role, findings, trees }) =>
        findings
          .filter(({ problem }) => !open.includes(problem))
          .map((finding) => saidIn(finding, `${titleOf(config, role)} had asked`, trees[0])),
      );
    },
  },
  finding: {
    style: 'bad',
    isKept: true,
    showsChange: true,
    find({ config, job }) {
      const { findings = [], handoffs = [] } = job?.attempts[0] ?? {};
      const judged = ({ problem }: Finding) =>
        job?.objections.findLast((each) => each.findings.some((other) => other.problem === problem));
      // One that no judge has made is the user's own comment.
      const objected = findings.filter(judged);
      return [
        ...objected.map((each) => saidIn(each, titleOf(config, each.role), judged(each)?.trees[0])),
        ...handoffs.flatMap(({ role, findings: left, holdsFor }) =>
          left.map((each) => saidIn(each, titleOf(config, role), holdsFor)).filter(({ place }) => place),
        ),
      ];
    },
  },
  doubt: {
    style: 'warn',
    find: ({ state, config, card }) =>
      doubtsOn(state, card)
        .map(({ role, text }) => ({ by: `${titleOf(config, role)} doubts`, text, place: placeIn(text) }))
        .filter(({ place }) => place?.line),
  },
  survivor: { style: 'warn', find: ({ job }) => survivorsIn(job?.attempts[0]) },
  comment: { style: 'special', isKept: true, showsChange: true, find: (step) => commentsIn(step, true, 'You') },
  draft: { style: 'special', isKept: true, find: (step) => commentsIn(step, false, 'You, not sent') },
} satisfies Record<string, AnnotationKind>;

export const kindOfAnnotation = ({ kind }: Annotation): AnnotationKind => KINDS[kind];

export const annotationsOf = (step: Step): Annotation[] =>
  (Object.keys(KINDS) as Annotation['kind'][]).flatMap((kind) =>
    KINDS[kind].find(step).map((said) => ({ ...said, kind, step: step.card.id })),
  );

export function survivorsIn(attempt: Attempt | undefined): Said[] {
  const { survivors = [], tree } = (attempt && mutantsOf(attempt)) ?? {};
  return survivors.map((survivor) => ({
    by: 'Mutant',
    text: describeUnnoticed(survivor),
    place: { path: survivor.path, line: survivor.line, on: tree },
  }));
}

const commentsIn = ({ state, card }: Step, sent: boolean, by: string): Said[] =>
  commentsOn(state, card).flatMap((comment) =>
    comment.sent === sent ? { by: comment.by ?? by, text: comment.text, place: comment.place } : [],
  );

const saidIn = ({ ref = '', problem, fix }: Finding, by: string, on?: string): Said => ({
  by,
  text: fix ? `${problem} Fix: ${fix}` : problem,
  place: placeIn(ref, on),
});

/** The first line that a ref or a sentence names, or else its first file. */
export function placeIn(text: string, on?: string): CodeLine | undefined {
  const parts = partsOf(text);
  const whole = parts.flatMap((part) => part.whole).filter(({ path }) => !/\s/.test(path));
  const pointers = [...parts.flatMap(({ words }) => words), ...whole];
  const pointer = pointers.find(({ lines }) => lines.length > 0) ?? pointers[0];
  return pointer && { path: pointer.path.replace(/^\.\//, ''), line: pointer.lines[0] ?? 0, on };
}
