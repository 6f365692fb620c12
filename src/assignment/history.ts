// The parts of an assignment that say what has happened to the step so far.

import { oneLine, shortHash, The, the } from '../base/text.ts';
import { MAIN } from '../config/models.ts';
import type { Role } from '../config/types.ts';
import { bullets, fenced, section } from '../memory/markdown/write.ts';
import { type JobContext, titleOf } from '../policy/context.ts';
import { isGreen, resultsOf } from '../policy/gates/results.ts';
import { describeFinding } from '../policy/runs/reports.ts';
import { describeSetAside } from '../policy/runs/set-aside.ts';
import { describeNote } from '../policy/stages/handoff-notes.ts';
import { itemsOf } from '../policy/stages/items.ts';
import { notesFor } from '../policy/stages/notes.ts';
import { isJudge } from '../policy/stages/profile.ts';
import { standingHandoffs } from '../policy/stages/standing.ts';
import { doubtsOn } from '../policy/stages/summaries.ts';
import type { GateResult, Proof } from '../policy/state/results.ts';
import { setbacksOf } from '../policy/state/setbacks.ts';
import { describeOldSource } from '../policy/strength/describe.ts';
import { oldSourceOf } from '../policy/strength/standing.ts';

const PASSED: Partial<Record<GateResult['status'], string>> = {
  flaky: 'is FLAKY: it failed, then passed',
  known: 'fails only in tests that failed before, which the user has accepted',
};

export function changeSoFar({ job, attempt, subject, roles, config }: JobContext, role: Role, diff: string): string {
  const { files, added, removed } = attempt.candidate;
  const size = `${files} changed (+${added} −${removed})`;
  const { text: message } = attempt.message;
  const standing = standingHandoffs(attempt, subject);
  const earlier = attempt.summaries
    .filter((said) => !standing.some((each) => each.role === said.role && each.summary === said.summary))
    .map(({ role: author, summary }) => `${titleOf(config, author)}: ${summary}`);
  const story = files > 0 && earlier.length > 0 && `Said by earlier runs, oldest first:\n${bullets(earlier)}`;
  if (!isJudge(role))
    return section(
      'Work so far',
      files > 0 && `Earlier work is in your folder, with ${size}; see \`git diff HEAD\`. Go on from it.`,
      story,
      role.writes === 'targets' && message && `Its commit message so far:\n${fenced(message)}`,
    );
  const claims = standing.filter((handoff) => handoff.role !== role.name && !isJudge(roles.get(handoff.role)));
  const undone = describeSetAside(attempt.setAside.filter((entry) => roles.get(entry.role)?.writes !== 'nothing'));
  const gates = resultsOf(attempt)
    .filter(isGreen)
    .map(({ command, status }) => `\`${oneLine(command, 120)}\` ${PASSED[status] ?? 'is green'}`);
  const oldSource = oldSourceOf(attempt);
  return section(
    'The change',
    story,
    ...claims.flatMap(({ role: author, summary, evidence, findings }) => [
      `${The(titleOf(config, author))} says: ${summary}`,
      bullets([...evidence.map(describeProof), ...findings.map(describeFinding)]),
    ]),
    undone.length > 0 && `Set aside and not part of it, whatever is said above: changes to ${undone.join('; ')}.`,
    message &&
      role.output === 'result' &&
      `Its commit message, which a finding cites as "commit message":\n${fenced(message)}`,
    gates.length > 0 && `Gates: ${gates.join('; ')}.`,
    oldSource && oldSource.outcome !== 'untried' && describeOldSource(oldSource),
    files === 0 && job.kind === 'step' && 'Nothing was changed, and the user agrees. Judge the code as it is.',
    diff,
  );
}

export function earlierAttempts(context: JobContext, role: Role): string {
  const { attempt, config } = context;
  // An evaluator is told only of its own slips, so that it judges the work and not its history.
  const facts = setbacksOf(context).facts.filter((fact) => !isJudge(role) || fact.role === role.name);
  const told = facts.map(({ role: who, approach, observed, why }, index) => {
    const head = `${approach ? `${titleOf(config, who)}: ${approach} → ` : ''}${why}`;
    const inFindings = attempt.findings.some(({ problem }) => observed.startsWith(problem.slice(0, 80)));
    if (!observed || inFindings) return `- ${head}.`;
    return index === facts.length - 1 ? `- ${head}:\n${fenced(observed)}` : `- ${head}: ${oneLine(observed, 160)}`;
  });
  const findings = attempt.findings.filter((finding) => !isJudge(role) || finding.role === role.name);
  const aside = describeSetAside(attempt.setAside.filter((entry) => [role.name, MAIN].includes(entry.role)));
  return section(
    'Earlier attempts',
    ...told,
    aside.length > 0 && role.writes !== 'nothing' && `- These changes are not in your folder: ${aside.join('; ')}.`,
    findings.length > 0 && `${whatToDoWithFindings(role)}:\n${bullets(findings.map(describeFinding))}`,
  );
}

function whatToDoWithFindings(role: Role): string {
  if (isJudge(role)) return 'Check that these are fixed, and repeat word for word any that is not';
  return role.output === 'brief' ? 'Plan anew for these' : 'Fix these';
}

/** What has happened to the card itself. */
export function stepsPast({ job }: JobContext): string {
  if (job.kind !== 'step') return '';
  const commit = job.redoes && shortHash(job.redoes.commit);
  const fate = job.redoes?.isTakenBack ? 'which has been taken back' : 'whose code is in your folder';
  return section(
    'Before this run',
    commit &&
      `This step has landed before, as ${commit}, ${fate}. What the user or an audit holds against the step is about that commit: see \`git show ${commit}\`.`,
    job.edits.length > 0 && `The user has edited the card since the work began.\n${bullets(job.edits)}`,
  );
}

/** A judge gets those of the writers, and its own. */
export function doubtsSoFar({ kind, state, card, attempt, config, roles }: JobContext, role: Role): string {
  const asRacer = attempt.racer?.doubts.map((text) => ({ role: role.name, text })) ?? [];
  const doubts = kind === 'step' ? [...doubtsOn(state, card), ...asRacer] : [];
  const told = doubts.filter((each) => each.role === role.name || !isJudge(roles.get(each.role)));
  return section(
    'Doubts so far',
    bullets(told.map(({ role: who, text }) => `${who === role.name ? 'Yours' : titleOf(config, who)}: ${text}`)),
    told.some((each) => each.role === role.name) && 'Give again those of yours that still hold.',
  );
}

export function theBriefs({ kind, job, card, config }: JobContext, role: Role): string[] {
  if (kind !== 'step') return [];
  const requirements = itemsOf(card, job).filter(({ kind }) => kind === 'requirements');
  return job.briefs.map((brief) =>
    section(
      brief.role === role.name ? 'Your earlier brief' : `${The(titleOf(config, brief.role))}'s brief`,
      fenced(brief.text, 'markdown'),
      bullets(requirements.splice(0, brief.requirements.length).map(({ id, text }) => `${id}: ${text}`)),
    ),
  );
}

/** A judge is not told why another sent the work back, so that it judges for itself. */
export function notesHandedOn({ attempt, subject, config }: JobContext, role: Role): string {
  const back = attempt.noteBack && (!isJudge(role) || attempt.noteBack.role === role.name) ? [attempt.noteBack] : [];
  return section(
    'Notes handed on',
    ...[...standingHandoffs(attempt, subject), ...back].flatMap(({ role: author, note }) =>
      note ? `From ${the(titleOf(config, author))}:\n${bullets(describeNote(note))}` : [],
    ),
  );
}

export const usersNotes = (context: JobContext): string =>
  section('From the user', bullets(notesFor(context).map((note) => note.replaceAll('\n', '\n  '))));

const describeProof = ({ id, ref, note, found }: Proof): string =>
  `${id}: ${ref}${found === 'tree' ? ' (outside the diff)' : ''}${note && ` — ${note}`}`;
