// 50,000 of Claude Code's events, of about 1 KB each, at 2,000 a second.
import { setTimeout as sleep } from 'node:timers/promises';

const [LINES, PER_SECOND] = [50_000, 2000];
const FILLER = 'compiled one more part and checked it against the parts before it, '.repeat(13);

const start = performance.now();
for (let printed = 0; printed < LINES; await sleep(20)) {
  const due = Math.min(LINES, Math.round(((performance.now() - start) * PER_SECOND) / 1000));
  const events = Array.from({ length: due - printed }, () => {
    const content = [{ type: 'text', text: `Line ${++printed}: ${FILLER}\n` }];
    return `${JSON.stringify({ type: 'assistant', message: { id: `m${printed}`, role: 'assistant', content } })}\n`;
  });
  process.stdout.write(events.join(''));
}
