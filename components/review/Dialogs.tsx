import { dim, special } from '../../src/base/styled/style.ts';
import { listOf, oneLine, plural } from '../../src/base/text.ts';
import { cardOf } from '../../src/policy/context.ts';
import { describeLine, isRejectable, isSameLine } from '../../src/policy/review/comments.ts';
import { draftsOn, type ReviewEntry } from '../../src/policy/review/list.ts';
import type { CodeLine } from '../../src/policy/state/review.ts';
import { markReviewed, saveComment, sendBack } from '../../src/store/actions/review.ts';
import type { StoreState } from '../../src/store/dashboard.ts';
import { hint } from '../../src/store/slices/navigation.ts';
import { Dialog } from '../dialogs/Dialog.tsx';
import { useDashboard, useStoreApi } from '../hooks/index.ts';

// More would push the diff off a small screen.
const MOST_LISTED = 3;

const cardsOf = ({ files }: StoreState, steps: string[]) => steps.flatMap((step) => cardOf(files.plan, step) ?? []);

const draftsOf = (state: StoreState, steps: string[]) =>
  cardsOf(state, steps).flatMap((card) => draftsOn(state.files.state, card));

export function WriteComment({ step, place }: { step: string; place: CodeLine }) {
  const dashboard = useStoreApi();
  const isEdit = useDashboard((state) => draftsOf(state, [step]).some((each) => isSameLine(each.place, place)));
  return (
    <Dialog
      title={`Comment on ${describeLine(place)}`}
      aside={dim(step)}
      input={{ label: '❯', placeholder: isEdit ? 'Enter deletes the comment' : 'what should change here' }}
      hints={{ enter: 'keep as a draft', 'ctrl+j': 'new line' }}
      onSubmit={(text) => (text || isEdit ? saveComment(dashboard, { step, place, text }) : undefined)}
      keepsDraft
    />
  );
}

export function SendBack({ steps }: { steps: string[] }) {
  const dashboard = useStoreApi();
  const drafts = useDashboard((state) => draftsOf(state, steps));
  const isRejection = useDashboard((state) =>
    cardsOf(state, steps).every((card) => isRejectable(state.files.state, card)),
  );
  const [names, given] = [listOf(steps), ['reason', 'comment'][drafts.length] ?? `${drafts.length} comments`];
  const listed = drafts.slice(0, MOST_LISTED).map(({ place, text }) => ({
    lead: special('┃ '),
    body: [dim(place && `${describeLine(place)} `), oneLine(text, 50)],
  }));
  const effect = isRejection
    ? `This rejects it. Its commit stays, and its next worker gets your ${given}.`
    : `It has not landed, so its workers get your ${given} as ${drafts.length > 1 ? 'notes' : 'a note'}.`;
  function send(why: string) {
    if (why || drafts.length > 0) return sendBack(dashboard, steps, why);
    return dashboard.setState(hint(`${names} was not sent back: that needs a reason.`));
  }
  return (
    <Dialog
      title={isRejection ? `Send ${names} back` : `Notes for ${names}`}
      tone="warn"
      intro={[effect, ...listed]}
      input={{ label: 'Why', placeholder: drafts.length > 0 ? 'anything more, if you like' : 'what is wrong with it' }}
      hints={{ enter: isRejection ? 'send back' : 'send' }}
      onSubmit={send}
      keepsDraft
    />
  );
}

/** `entries` are those that were listed when it opened. */
export function MarkAll({ entries }: { entries: ReviewEntry[] }) {
  const dashboard = useStoreApi();
  const flagged = entries.filter(({ reasons }) => reasons.length > 0).map(({ id }) => id);
  const detail =
    flagged.length > 0 && `including ${listOf(flagged)}, which ${flagged.length > 1 ? 'need' : 'needs'} an eye`;
  const options = [{ label: 'Mark them', detail, run: () => markReviewed(dashboard, entries) }, { label: 'Not yet' }];
  return <Dialog title={`Mark ${plural(entries.length, 'step')} as reviewed?`} options={options} />;
}
