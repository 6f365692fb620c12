import { expect, test } from 'vitest';
import { Tally } from '../../src/metrics/tally.ts';
import { QUESTION_KINDS } from '../../src/policy/questions/table.ts';
import { sourceOf } from '../../src/report/html.ts';
import { timeline } from '../../src/report/page/timeline.ts';

test('the timeline draws just the waits that the figures count', () => {
  const tally = new Tally();
  const closed = (kind) => ({ type: 'question-closed', at: 90_000, step: kind, id: kind, kind, waitedMs: 60_000 });
  const entries = QUESTION_KINDS.map(({ name }) => closed(name));
  for (const entry of entries) tally.add(entry);
  const files = { plan: { cards: [] } };

  const page = sourceOf(timeline({ entries, tally, files, steps: [] }));

  const drawn = Array.from(page.matchAll(/title="(\S+) waited for 1 min/g), ([, id]) => id);
  expect(drawn).toEqual([...tally.by.step.keys()]);
  expect(drawn).toContain('plan');
  expect(drawn).not.toContain('command');
});
