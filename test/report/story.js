// A plan with a bit of everything, in which the card and the workers write markup.
import { card, makeProject } from '../support/project.js';

export const MARKUP = '</pre></td><script>document.title="taken"</script><img src="http://127.0.0.1:1/x.png">';

// Red on its first look at S2's file, and green ever after.
export const FLAKY = 'test ! -f src/S2.txt || test -f $SANDBOX/seen || ! touch $SANDBOX/seen';
const NOT_WRONG = '! grep -rs wrong src';

/** S1 lands at its second attempt, S2 at its first past a flaky gate and so with judges, and S3 waits for an answer. */
export async function playedPlan() {
  const project = makeProject({
    cards: [
      card('S1', { title: 'Prices in <b>bold</b>', todo: ['Show a `price`'] }),
      card('S2', { fields: { Profile: 'quick' }, targets: ['src/'] }),
      card('S3', { fields: { Profile: 'quick' }, targets: ['src/'] }),
    ],
    config: { gates: [NOT_WRONG, FLAKY] },
    script: {
      'S1:coder': [
        { write: { 'src/S1.txt': `wrong ${MARKUP}\n` } },
        { write: { 'src/S1.txt': `right ${MARKUP}\n`, 'src/"><i>.txt': 'named oddly\n' } },
      ],
      'S1:reviewer': { result: { summary: `${MARKUP} Ask @everyone, and fixes #12.\n# Approved\x1b[2J` } },
      'S3:coder': { write: { 'src/S3.txt': 'half\n' }, result: { verdict: 'block', question: 'Which currency?' } },
    },
  });
  const { exitCode, all } = await project.pitwall('run');
  if (exitCode !== 3) throw new Error(all);
  return project;
}
