// The Board's word on what has happened, and on what the user can do next.

import { Box, Text } from 'ink';
import { inline } from '../../src/base/styled/markdown.ts';
import { bold, dim, joined, keycap, warn } from '../../src/base/styled/style.ts';
import { formatDuration, listOf, oneLine, plural } from '../../src/base/text.ts';
import { costOf } from '../../src/metrics/totals.ts';
import type { PutQuestion } from '../../src/policy/questions/options.ts';
import { countToReview } from '../../src/policy/review/describe.ts';
import { isErrandId } from '../../src/policy/state/errand.ts';
import { awayNews, hasModel, restingPoint } from '../../src/store/selectors/condition.ts';
import { meanwhile, openQuestions, questionHeading, questionRound } from '../../src/store/selectors/questions.ts';
import { toReview } from '../../src/store/selectors/review.ts';
import { questionLines } from '../dialogs/Answer.tsx';
import { useDashboard, useKeyFor, useSize } from '../hooks/index.ts';
import { Excerpt, Item, MARK, Pane, SafeText, Section, tokenCount, when } from '../ui/index.ts';

export function Away() {
  const away = useDashboard(awayNews);
  const since = useDashboard(({ awaySince, now }) => (awaySince ? when(awaySince, now) : undefined));
  const review = useKeyFor('view-review');
  const dismiss = useKeyFor('back').toLowerCase();
  const waiting = useDashboard(toReview);
  if (!away) return null;
  const { landed, totals, questions, waited } = away;
  const news = [
    landed.length
      ? [MARK.passed, ' ', bold(`${plural(landed.length, 'step')} landed`), `: ${listOf(landed, 6)}`]
      : 'No step landed',
    questions > 0 && [MARK.waiting, ' ', bold(`${plural(questions, 'question')} for you`)],
    questions + waiting.length === 0 && 'nothing waits for you',
  ];
  const lost = waited >= 1000 && `${formatDuration(waited)} lost to waiting`;
  return (
    <Pane
      snug
      tone="special"
      title={since ? `Since you last looked, ${since}` : 'So far'}
      aside={dim(`${dismiss} dismisses`)}
    >
      <SafeText wrap={2}>{joined(news)}</SafeText>
      {waiting.length > 0 && <SafeText>{[bold(countToReview(waiting)), '. Press ', keycap(review), '.']}</SafeText>}
      <SafeText wrap={2}>{joined([plural(totals.runs, 'run'), costOf(totals), tokenCount(totals), lost])}</SafeText>
    </Pane>
  );
}

export function Notice() {
  const questions = useDashboard(openQuestions);
  return questions[0] ? <Asking question={questions[0]} count={questions.length} /> : <NextMove />;
}

/** A question shows itself, and takes no key but its own. */
function Asking({ question, count }: { question: PutQuestion; count: number }) {
  const rows = useSize().height >= 28 ? 4 : 2;
  const title = useDashboard((state) => questionHeading(state, question));
  const aside = useDashboard((state) => meanwhile(state, question));
  const isOneRound = useDashboard((state) => questionRound(state, question).length === count);
  const answer = useKeyFor('answer');
  const one = question.document ? 'to read it and answer' : 'to answer';
  const hint = count > 1 ? `${isOneRound ? 'to answer' : 'shows'} all ${count}` : one;
  return (
    <Pane snug tone="warn" title={title} aside={aside} hint={[keycap(answer), ' ', hint]}>
      <Excerpt lines={questionLines(question).filter(Boolean)} rows={rows} />
    </Pane>
  );
}

/** Work never starts by itself, so a plan that stands ready says so. */
function NextMove() {
  const rest = useDashboard(restingPoint);
  const todo = useDashboard(({ status }) => status.steps.filter((step) => step.status === 'todo').length);
  const last = useDashboard(({ journal }) =>
    journal.remarks.items.findLast(({ type }) => type === 'notice' || type === 'opened'),
  );
  const [start, more, reviews] = [useKeyFor('start'), useKeyFor('new'), useKeyFor('view-review')];
  const waiting = useDashboard((state) => (awayNews(state) ? 0 : toReview(state).length));
  const watch = useKeyFor('watch');
  const isUnfollowed = useDashboard(({ files, status }) => files.state.forge.pull?.mayPush && !status.watching);
  if (!rest) return null;
  const outcome = last?.type === 'notice' && isErrandId(last.step ?? '') && inline(oneLine(last.text, 120));
  const ready = [plural(todo, 'step'), ' to build. Press ', keycap(start), ' to start. ', dim(outcome)];
  const review = waiting > 0 && [keycap(reviews), ` reviews ${plural(waiting, 'step')}. `];
  const finished = outcome
    ? [outcome, ' ', keycap(more), ' begins more.']
    : isUnfollowed
      ? [keycap(watch), " follows the pull request's checks and reviews."]
      : ['Press ', keycap(more), ' to release it, or to plan what comes next.'];
  return (
    <Pane snug tone="good" title={rest === 'ready' ? 'Ready' : 'Finished'}>
      <SafeText wrap>{rest === 'ready' ? ready : [review, finished]}</SafeText>
    </Pane>
  );
}

/** In place of the steps, while there are none. */
export function Beginning() {
  const { height } = useSize();
  const isSet = useDashboard(hasModel);
  const hasDialog = useDashboard(({ dialog }) => dialog !== undefined);
  const [open, more, edit] = [useKeyFor('open'), useKeyFor('new'), useKeyFor('edit')];
  const cap = (key: string) => keycap(`  ${key.replace('Enter', 'enter').padEnd(6)}`);
  return (
    <Pane title="No steps yet">
      <Box flexDirection="column" marginTop={1} rowGap={1}>
        {!isSet && <Item lead={MARK.waiting}>{warn('No model is set yet, and planning needs one.')}</Item>}
        {!hasDialog && isSet && <Text bold>What do you want to build?</Text>}
        {(hasDialog || height >= 17) && (
          <Section>
            <Item lead={dim('  1 ')}>You say what you want, and the Architect asks what it must know.</Item>
            <Item lead={dim('  2 ')}>
              It proposes cards, each with the checks that will prove it. You agree, edit or send them back.
            </Item>
            <Item lead={dim('  3 ')}>Each card is coded, reviewed and tested, and lands as one commit.</Item>
          </Section>
        )}
        {hasDialog ? (
          <Text dimColor>{isSet ? `Have a plan already? Esc, then ${more} imports it.` : ''}</Text>
        ) : (
          <Section>
            <Item lead={cap(open)}>{isSet ? 'Say it.' : 'Choose a model.'}</Item>
            <Item lead={cap(more)}>Import a plan, or add a card.</Item>
            <Item lead={cap(edit)}>Write the cards yourself.</Item>
          </Section>
        )}
      </Box>
    </Pane>
  );
}
