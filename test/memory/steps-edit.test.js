import { describe, expect, test } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { openCard, setCardStatus, tickCard } from '../../src/memory/steps-edit.ts';

describe('opening a card', () => {
  test('writes the IDs that are missing, in that card only', () => {
    const plan = '## S1 — A\n- [ ] one\n- [ ] [S1.D1] two\n### Objective gates\n* `make`\n## S2 — B\n- [ ] other\n';
    expect(openCard(plan, 'S1')).toBe(plan.replace('one', '[S1.D2] one').replace('`make`', '[S1.O1] `make`'));
  });

  test('gives a card with no items its title', () => {
    expect(openCard('## S1 — Pay\r\n\r\nProse.\r\n\r\n---\r\n## S2 — B', 'S1')).toBe(
      '## S1 — Pay\r\n\r\nProse.\r\n\r\n**Do:**\r\n- [ ] [S1.D1] Pay\r\n\r\n---\r\n## S2 — B',
    );
  });
});

describe('ticking a card', () => {
  test('ticks its boxes and leaves examples alone', () => {
    const plan = '## S1 — A\n- [ ] a\n  - [] b\n- [X] c\n```\n- [ ] example\n```\n';
    expect(tickCard(plan, 'S1')).toBe('## S1 — A\n- [x] a\n  - [x] b\n- [X] c\n```\n- [ ] example\n```\n');
  });

  test('writes a Status line only where there is no box', () => {
    expect(tickCard('## S1 — A\n\n**Do:**\n- a\n', 'S1')).toBe('## S1 — A\n**Status:** done\n\n**Do:**\n- a\n');
    expect(tickCard('## S1 — A\n**Status:** in progress\n- [ ] a\n', 'S1')).toBe('## S1 — A\n- [x] a\n');
  });
});

describe("setting a card's status", () => {
  test('keeps the boxes when it is skipped or parked', () => {
    expect(setCardStatus('## S1 — A\n- [x] a\n- [ ] b', 'S1', 'parked')).toBe(
      '## S1 — A\n**Status:** parked\n- [x] a\n- [ ] b',
    );
  });

  test("changes only the word in the user's own Status line", () => {
    expect(setCardStatus('## S1 — A\n- Status: On hold (ask legal)\n', 'S1', 'skipped')).toBe(
      '## S1 — A\n- Status: skipped (ask legal)\n',
    );
  });

  test('unticks it and drops the Status line when it is reopened', () => {
    expect(setCardStatus('## S1 — A\n**Status:** done\n- [x] a\n', 'S1', 'open')).toBe('## S1 — A\n- [ ] a\n');
  });

  test('refuses a card that is not there', () => {
    expect(() => setCardStatus('## S1 — A', 'S2', 'done')).toThrow(UsageError);
  });
});
