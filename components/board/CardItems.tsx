import { basename } from 'node:path';
import { Fragment } from 'react';
import { cut, fit, widest } from '../../src/base/styled/lines.ts';
import { inline } from '../../src/base/styled/markdown.ts';
import { bold, dim } from '../../src/base/styled/style.ts';
import { listOf, oneLine } from '../../src/base/text.ts';
import type { StepHistory } from '../../src/history/step.ts';
import { cardItems } from '../../src/store/selectors/card-items.ts';
import type { Mark, Subject } from '../../src/store/selectors/steps.ts';
import { useDashboard, useSize } from '../hooks/index.ts';
import { Item, MARK, Section } from '../ui/index.ts';

/** The card's items and the project's gates, each with how far it is proved. */
export function CardItems({ subject }: { subject: Subject }) {
  const isNarrow = useSize().width < 58;
  const items = useDashboard((state) => cardItems(state, subject));
  const nameWidth = Math.min(12, widest(items.map(({ name }) => name)));
  return (
    <Section>
      {items.map(({ mark, name, text, ref, outcome }, index) => (
        <Item
          key={index}
          lead={[MARK[mark], ' ', fit(dim(name), nameWidth), ' ']}
          end={dim(isNarrow ? cut(ref ? basename(ref) : outcome, 14) : (ref ?? outcome))}
        >
          {inline(text)}
        </Item>
      ))}
    </Section>
  );
}

/** What the step has been through: open findings first, as they are what the work is about now. */
export function CardHistory({ history }: { history: StepHistory }) {
  const { findings, failures, passes, breaches, notes, setAside, profile } = history;
  const aside = setAside.flatMap(({ paths }) => paths);
  return (
    <Section>
      {findings.map(({ title, problem }, index) => (
        <Said key={index} mark="failed" by={title} text={problem} />
      ))}
      {failures.map(({ why, observed }, index) => (
        <Said key={index} mark="sentBack" by="Earlier" text={`${why}. ${gist(observed)}`} />
      ))}
      {passes.map(({ title, summary, note }, index) => (
        <Fragment key={index}>
          <Said mark="passed" by={title} text={summary} />
          {note.map((line) => (
            <Item key={line} lead=" " dimColor>
              {inline(line)}
            </Item>
          ))}
        </Fragment>
      ))}
      {breaches.map((text, index) => (
        <Said key={index} mark="failed" by="Flagged" text={text} />
      ))}
      {notes.map((text, index) => (
        <Said key={index} mark="todo" by="Your note" text={text} />
      ))}
      {profile.escalated && <Said mark="todo" by="Reviewed after all" text={profile.escalated} />}
      {aside.length > 0 && <Said mark="skipped" by="Set aside" text={listOf(aside)} />}
    </Section>
  );
}

export function Said({ mark, by, text }: { mark: Mark; by: string; text: string }) {
  return (
    <Item lead={MARK[mark]}>
      {bold(`${by}:`)} {inline(oneLine(text, 600))}
    </Item>
  );
}

const gist = (observed: string): string => oneLine(observed.match(/^.*\p{L}.*$/mu)?.[0] ?? '', 160);
