import { shortHash } from '../../base/format.ts';
import { type Project, runDir } from '../../base/project.ts';
import { listOf, the } from '../../base/text.ts';
import type { Config } from '../../config/types.ts';
import type { StepHistory } from '../../history/step.ts';
import { describeStages } from '../../policy/routing/describe.ts';
import { describeSetAside } from '../../policy/runs/set-aside.ts';
import { whereIs } from '../../verify/evidence.ts';
import type { Explanation } from '../looking.ts';
import { paragraphs, QUOTE_BAR, quoted } from './layout.ts';
import { describeQuestion } from './question.ts';

export function whyPage(project: Project, config: Config, { reason, steps, questions }: Explanation): string {
  const tell = (history: StepHistory) => historyLines(project, config, history);
  return paragraphs([
    reason,
    ...steps.map((step) => `${step.id} — ${step.title}\n${quoted(stepLines(step, tell).join('\n'))}`),
    ...questions.map(describeQuestion),
  ]);
}

function stepLines({ id, standing }: Explanation['steps'][number], tell: (history: StepHistory) => string[]): string[] {
  switch (standing.kind) {
    case 'in-flight': {
      const { next, history, faults } = standing;
      const closing = faults.length > 0 ? [`It cannot close yet: ${faults.join('; ')}.`] : [];
      return [...(next ? [next] : []), ...tell(history), ...closing];
    }
    case 'behind-turn':
      return [`It waits for Main to answer ${standing.turn}.`];
    case 'open':
      if (standing.waitsFor.length === 0) return ['It is ready, and opens when a lane is free.'];
      return [`It waits for ${listOf(standing.waitsFor)}.`];
    case 'skipped':
    case 'parked':
      return [`It is ${standing.kind}; \`pitwall reopen ${id}\` brings it back.`];
    case 'landed': {
      const { commit, history } = standing;
      return [`It landed as ${shortHash(commit)}.`, ...(history ? tell(history) : ['Its logs have been pruned.'])];
    }
    case 'reported':
      return ['It asked only for a report, which is in DECISIONS.md.'];
    case 'marked-done':
      return ['It is marked done in STEPS.md, and no commit of it by Pitwall was found.'];
  }
}

function historyLines(project: Project, config: Config, history: StepHistory): string[] {
  const { name, stages, escalated } = history.profile;
  return [
    `Profile: ${name} (${describeStages(config, stages)})${escalated ? `, because ${escalated}` : ''}.`,
    ...history.route,
    ...history.failures.map(({ why, observed }) => `Earlier, ${why}:\n${quoted(observed, QUOTE_BAR)}`),
    ...history.passes.flatMap(({ run, title, summary, evidence, note }) => [
      `${title} passed it: ${summary}`,
      ...note.map((line) => `  ${line}`),
      ...evidence.map((proof) => `  ${proof.id}  ${whereIs(runDir(project, run), proof)}`),
    ]),
    ...history.gates.map(
      ({ command, status, clean }) => `\`${command}\`: ${status}${clean ? ', in a clean lane' : ''}.`,
    ),
    ...history.breaches,
    ...history.setAside.map((entry) => `Set aside from ${the(entry.title)}: ${describeSetAside([entry])}.`),
  ];
}
