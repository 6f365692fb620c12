import { basename } from 'node:path';
import { formatDuration, shortHash } from '../../base/format.ts';
import { listOf, oneLine, plural } from '../../base/text.ts';
import { commitOfStep } from '../../lanes/history.ts';
import { isErrandId } from '../../memory/errands.ts';
import type { Job } from '../../memory/job.ts';
import type { Card } from '../../memory/plan.ts';
import { costOf } from '../../metrics/totals.ts';
import { tellBreach } from '../../policy/breaches.ts';
import { gatesToLand, isGreen } from '../../policy/gates.ts';
import { itemsOf } from '../../policy/items.ts';
import { describeNote } from '../../policy/notes.ts';
import { profileOf } from '../../policy/profile.ts';
import { pagePane } from '../panes/page.ts';
import { inside, type Pane, type Size } from '../panes/pane.ts';
import type { State } from '../state.ts';
import { cut, fit, type Line, widest } from '../text/lines.ts';
import { inline } from '../text/markdown.ts';
import { bold, dim, joined, type Text, warn } from '../text/style.ts';
import { drawLoop } from './draw-loop.ts';
import { errandSections, errandTitle } from './errand.ts';
import { changeOf, when } from './figures.ts';
import { gateResults, handoffsOf, runningGate, stationsOf } from './loop.ts';
import { MARK, type Mark } from './marks.ts';
import { roleTitle, spent } from './runs.ts';
import type { Subject } from './selection.ts';
import { councilLines, helpLines, routeLines } from './team.ts';

export function cardPane(state: State, subject: Subject, size: Size): Pane {
  const { step, card, job, landed } = subject;
  const roomy = size.height >= 16;
  const loop = drawLoop(stationsOf(state, subject), state.station, inside(size).width);
  const profile = landed?.profile ?? (subject.errand ? undefined : profileOf(state.files.config, card, job).name);
  const attempt =
    job && job.attempts > 0 && (landed ? plural(job.attempts + 1, 'attempt') : `attempt ${job.attempts + 1}`);
  const goal = goalOf(card);
  const sections = (
    isErrandId(step.id)
      ? [councilLines(state, job), ...errandSections(state, subject)]
      : [
          goal && (roomy || !job) ? [inline(goal)] : [],
          councilLines(state, job),
          helpLines(state, step.id),
          itemLines(state, subject, size.width < 62),
          job ? historyLines(state, subject, job) : [],
          routeLines(state, job),
          factLines(state, subject),
        ]
  ).filter((lines) => lines.length > 0);
  return pagePane(
    state,
    {
      ...size,
      id: `card ${step.id}`,
      title: [bold(step.id), dim(' · '), (isErrandId(step.id) && errandTitle(subject)) || step.title],
      aside: dim((size.width < 70 && attempt) || joined([profile, card.risk === 'high' && 'high risk', attempt])),
      hint: sizeOf(state, subject),
    },
    {
      head: [...(roomy ? [''] : []), ...loop, ...(size.height >= 12 ? [''] : [])],
      lines: sections.flatMap((lines, index) => (index ? ['', ...lines] : lines)),
    },
  );
}

/** The Goal field, or else the card's first paragraph of prose. */
function goalOf({ text }: Card): string | undefined {
  const body = text.slice(0, 8000).replaceAll('\r', '').replace(/^.*\n/, '');
  const found =
    body.match(/^[*_ -]*Goal[*_]*:[*_]*\s*(.+(?:\n(?![*#-]).+)*)/im) ??
    body.match(/^\s*((?![*#`=-]|\d+\.).+(?:\n(?![*#-]).+)*)/);
  return found?.[1] && oneLine(found[1], 600);
}

function itemLines(state: State, subject: Subject, narrow: boolean): Line[] {
  const { step, card, job } = subject;
  const results = gateResults(job);
  const proofs = handoffsOf(subject).flatMap(({ evidence }) => evidence);
  const running = runningGate(state, step.id)?.command;

  const gate = (commands: string[]): { mark: Mark; end?: Text } => {
    const own = results.filter(({ command }) => commands.includes(command));
    const odd = own.find(({ status }) => status !== 'green');
    if (running && commands.includes(running)) return { mark: 'live' };
    if (own.length === 0) return { mark: step.status === 'done' ? 'passed' : 'todo' };
    const mark = !own.every(isGreen) ? 'failed' : own.length < commands.length ? 'todo' : 'passed';
    return { mark, end: joined([odd?.status, formatDuration(own.reduce((sum, { ms }) => sum + ms, 0))]) };
  };
  const proof = (id: string): { mark: Mark; end?: Text } => {
    const finding = job?.findings.find(({ ids }) => ids.includes(id));
    const ref = proofs.findLast((evidence) => evidence.id === id)?.ref;
    if (finding) return { mark: 'failed', end: finding.ref };
    if (ref || step.status === 'done') return { mark: 'passed', end: ref };
    return { mark: job?.runs.some(({ proves }) => proves.includes(id)) ? 'live' : 'todo' };
  };

  const items = itemsOf(card, job);
  const cardCommands = items.flatMap(({ commands }) => commands);
  const rows = [
    ...items.map(({ id, text, commands }) => ({
      name: id.startsWith(`${step.id}.`) ? id.slice(step.id.length + 1) : id,
      text: inline(text),
      ...(commands.length ? gate(commands) : proof(id)),
    })),
    ...(step.status === 'done' ? results.map(({ command }) => command) : gatesToLand(card, state.files.config))
      .filter((command) => !cardCommands.includes(command))
      .map((command) => ({ name: '$', text: inline(`\`${command}\``), ...gate([command]) })),
  ];
  const names = Math.min(12, widest(rows.map(({ name }) => name)));
  return rows.map(({ mark, name, text, end }) => ({
    lead: [MARK[mark], ' ', fit(dim(name), names), '  '],
    body: text,
    end: dim(narrow ? cut(typeof end === 'string' ? basename(end) : end, 14) : end),
  }));
}

/** What the step has been through: open findings first, as they are what the work is about now. */
function historyLines(state: State, subject: Subject, job: Job): Line[] {
  const said = (mark: Mark, who: string, text: string): Line => ({
    lead: [MARK[mark], ' '],
    body: [bold(`${who}: `), inline(oneLine(text, 600))],
  });
  const { escalated } = profileOf(state.files.config, subject.card, job);
  const aside = job.setAside.flatMap(({ paths }) => paths);
  return [
    ...job.findings.map(({ role, problem }) => said('failed', roleTitle(state, role), problem)),
    ...job.facts.map(({ why, observed }) => said('sentBack', 'Earlier', `${why}. ${gistOf(observed)}`)),
    ...handoffsOf(subject).flatMap(({ role, summary, note }) => [
      said('passed', roleTitle(state, role), summary),
      ...(note ? describeNote(note) : []).map((part) => ({ lead: '  ', body: dim(inline(part)) })),
    ]),
    ...job.breaches.map((breach) => said('failed', 'Flagged', tellBreach(state.files.config, breach))),
    ...job.notes.map((note) => said('todo', 'Your note', note)),
    escalated && said('todo', 'Reviewed after all', escalated),
    aside.length > 0 && said('skipped', 'Set aside', listOf(aside)),
  ].filter(Boolean);
}

const gistOf = (observed: string): string => oneLine(observed.match(/^.*\p{L}.*$/mu)?.[0] ?? '', 160);

function factLines(state: State, { step, card, job, landed }: Subject): Line[] {
  const fact = (name: string, body: Text): Line => body && { lead: dim(name.padEnd(9)), body };
  if (step.status === 'done') {
    const commit = landed?.commit ?? commitOf(state, step.id).value;
    const gone = commit
      ? 'Its evidence has been pruned; d shows its commit.'
      : 'It is ticked in STEPS.md; no commit of it is known.';
    return [
      fact('Landed', commit && joined([shortHash(commit), landed && when(landed.at, state.now)])),
      !job && dim(gone),
    ].filter(Boolean);
  }
  const shelved = step.status === 'skipped' || step.status === 'parked';
  return [
    fact('After', !job && card.dependsOn.length > 0 && listOf(card.dependsOn)),
    fact('Targets', card.targets.length > 0 ? listOf(card.targets, 8) : !job && 'the whole project'),
    shelved && warn(`It is ${step.status}. To bring it back: / reopen ${step.id}`),
  ].filter(Boolean);
}

export const commitOf = ({ evidence, setup }: State, step: string) =>
  evidence.texts.get(`commit ${step}`, () => commitOfStep(setup.project, step));

function sizeOf(state: State, { step, job }: Subject): Text {
  const totals = spent(state, step.id);
  const { files = 0, added = 0, removed = 0 } = job?.candidate ?? {};
  return joined([
    files > 0 && [plural(files, 'file'), ' ', changeOf(added, removed)],
    totals.runs > 0 && formatDuration(totals.ms),
    totals.cost !== undefined && costOf(totals),
  ]);
}
