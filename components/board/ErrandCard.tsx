import { useMemo } from 'react';
import { formatDuration } from '../../src/base/format.ts';
import { inline, markdownLines } from '../../src/base/styled/markdown.ts';
import { dim } from '../../src/base/styled/style.ts';
import { oneLine } from '../../src/base/text.ts';
import { titleOf } from '../../src/policy/context.ts';
import { type Errand, kindOfErrand } from '../../src/policy/errands/kind.ts';
import { readCards } from '../../src/policy/errands/proposal.ts';
import { isGreen } from '../../src/policy/gates/results.ts';
import type { Subject } from '../../src/store/selectors/steps.ts';
import { useDashboard } from '../hooks/index.ts';
import { Excerpt, Item, MARK, SafeText, Section } from '../ui/index.ts';
import { Said } from './CardItems.tsx';

const MOST_REQUEST = 400;
const MOST_NOTE_ROWS = 300;

export const errandTitle = (errand: Errand) =>
  errand.by ? `A side task for ${errand.about}` : kindOfErrand(errand).words.doing;

/** What an errand has in place of a card's items: the request, what has been settled, and what it has come to. */
export function ErrandCard({ errand, subject: { history } }: { errand: Errand; subject: Subject }) {
  const { kind, text, reports } = errand;
  const { answers = [], proposal, sentBack } = errand.kind === 'plan' ? errand : {};
  const topics = errand.kind === 'debate' ? errand.topics : [];
  const plan = useDashboard(({ files }) => files.plan);
  const config = useDashboard(({ files }) => files.config);
  const cards = useMemo(() => (proposal ? readCards(plan, proposal.cards).cards : []), [plan, proposal]);
  const notes = reports.find(({ duty }) => duty === 'notes');
  return (
    <>
      {kind !== 'release' && <SafeText wrap>{inline(oneLine(text.slice(0, 2 * MOST_REQUEST), MOST_REQUEST))}</SafeText>}
      <Section>
        {cards.map(({ id, title }) => (
          <Item key={id} lead={[sentBack ? MARK.sentBack : MARK.todo, ' ', dim(id), ' ']}>
            {title}
          </Item>
        ))}
        {topics.map((topic) => (
          <Item key={topic} lead={MARK.todo}>
            {inline(topic)}
          </Item>
        ))}
      </Section>
      <Section>
        {answers.map(({ question, answer }, index) => (
          <Item key={index} lead={MARK.passed}>
            {dim(inline(question))} {inline(oneLine(answer, 600))}
          </Item>
        ))}
      </Section>
      <Section>
        {history.gates.map((gate) => (
          <Item
            key={gate.command}
            lead={isGreen(gate) ? MARK.passed : MARK.failed}
            end={dim(formatDuration(gate.ms))}
            color="accent"
          >
            {gate.command}
          </Item>
        ))}
        {reports
          .filter((report) => report !== notes)
          .map(({ role, summary, findings }, index) => (
            <Said
              key={index}
              mark={findings.length > 0 ? 'failed' : 'passed'}
              by={titleOf(config, role)}
              text={summary}
            />
          ))}
        {history.notes.map((note, index) => (
          <Said key={index} mark="todo" by="Your note" text={note} />
        ))}
      </Section>
      {notes && <Excerpt lines={markdownLines(notes.text)} rows={MOST_NOTE_ROWS} />}
    </>
  );
}
