import { describeProblem, type Problem, UsageError } from '../../base/errors.ts';
import { runDir } from '../../base/project.ts';
import { clip, formatDuration, oneLine, plural } from '../../base/text.ts';
import { explain, roleFacts, traceJob } from '../../commands/looking.ts';
import { joinParagraphs, json, QUOTE_BAR, setOff, textTable } from '../../commands/pages/layout.ts';
import { drawGraph, rolePage, rolesPage } from '../../commands/pages/roles.ts';
import { tracePage, whyPage } from '../../commands/pages/why.ts';
import { widthPage } from '../../commands/pages/width.ts';
import { numberedTwice, renumberMemory } from '../../commands/renumber.ts';
import { describeSlot } from '../../config/models.ts';
import { loadRoles } from '../../config/roles/roles.ts';
import type { Config, Convention, Role } from '../../config/types.ts';
import type { WorkerEvent } from '../../harness/adapter.ts';
import { readAssignment } from '../../harness/runs/run-folder.ts';
import { openTranscript } from '../../harness/runs/transcript.ts';
import { decisionWarnings } from '../../memory/decision-warnings.ts';
import type { Card } from '../../memory/plan.ts';
import type { EntryOfType } from '../../metrics/tally.ts';
import { findRole, titleOf } from '../../policy/context.ts';
import { castFor } from '../../policy/runs/cast.ts';
import { proverOf } from '../../policy/stages/items.ts';
import { profileOf } from '../../policy/stages/profile.ts';
import { NO_CARDS } from '../../policy/status.ts';
import { widthOf } from '../../policy/width.ts';
import { readFiles } from '../../project/files.ts';
import { followJournal } from '../../project/journal.ts';
import { openProject } from '../../project/open.ts';
import { defineCommand, type Io } from '../command.ts';

export const whyCommand = defineCommand({
  usage: '[id]',
  summary: 'Say why the plan, or one step, stands where it does',
  details: 'For a step, it adds the attempts and the evidence.',
  examples: ['why', 'why S3'],
  async run({ args: [step], io }) {
    const project = await openProject(io.cwd);
    return whyPage(project, readFiles(project).config, await explain(project, { step }));
  },
});

export const traceCommand = defineCommand({
  usage: '<id>',
  summary: "Show a job's events, what it made, and which run made each thing",
  flags: { '--json': 'print JSON' },
  examples: ['trace S3'],
  page: 'reports.md#a-jobs-trace',
  async run({ args: [id], flags, io }) {
    const trace = traceJob(await openProject(io.cwd), { id });
    return flags.json ? json(trace, 2) : tracePage(trace);
  },
});

export const rolesCommand = defineCommand({
  usage: '[role]',
  summary: 'List the roles, or explain one',
  flags: { '--graph': 'draw their relations', '--json': 'print JSON' },
  examples: ['roles', 'roles security', 'roles --graph'],
  page: 'roles.md',
  async run({ args: [typed], flags, io }) {
    if (flags.graph && flags.json) throw new UsageError('--json has every relation already. Leave out --graph.');
    const project = await openProject(io.cwd);
    // No other file is read, since an error about a role's name in one of them sends the user here.
    const roles = loadRoles(project.memoryDir);
    const chosen = typed === undefined ? undefined : roles.get(findRole({ config: { roles } }, typed));
    const facts = (role: Role) => roleFacts(project, roles, role);

    if (flags.json) return json(chosen ? facts(chosen) : { roles: [...roles.values()].map(facts) }, 2);
    if (flags.graph) return drawGraph(roles, chosen?.name);
    return chosen ? rolePage(facts(chosen)) : rolesPage(roles);
  },
});

const READ_BYTES = 1024 * 1024;
const MAX_TOOL_OUTPUT = 2000;

export const logCommand = defineCommand({
  usage: '[step-or-run] [role]',
  summary: "Print a run's transcript; by default the latest",
  flags: { '--list': 'list the runs instead', '--assignment': 'print what the worker was told instead' },
  examples: ['log S3 coder', 'log S3 --list', 'log S3 reviewer --assignment'],
  async run({ args: [name, role], flags, io }) {
    const project = await openProject(io.cwd);
    const entries = followJournal(project, 'start')();
    const ends = new Map(entries.flatMap((entry) => (entry.type === 'run-ended' ? [[entry.run, entry] as const] : [])));
    const is = (typed: string | undefined, ...names: (string | undefined)[]) =>
      !typed || names.some((each) => each?.toLowerCase() === typed.toLowerCase());
    const started = entries.filter((entry) => entry.type === 'run-started');
    const runs = started.filter((entry) => is(name, entry.run, entry.step, entry.role) && is(role, entry.role));
    const latest = runs.at(-1);
    if (!latest && name)
      throw new UsageError(`No run matches "${[name, role].join(' ').trim()}". \`pitwall log --list\` lists the runs.`);
    if (!latest) return 'No worker has run yet. `pitwall run` starts the first.';
    if (flags.list) return textTable(runs.map((each) => rowOf(each, ends.get(each.run))));

    const dir = runDir(project, latest.run);
    const assignment = readAssignment(dir);
    if (assignment === undefined) throw new UsageError(`The log of ${latest.run} has been pruned.`);
    if (flags.assignment) return assignment.trimEnd();
    io.out(`${latest.run}: ${latest.text}`);
    printTranscript(dir, io);
    return ends.get(latest.run)?.text ?? 'It is still running.';
  },
});

const rowOf = ({ run, slot }: EntryOfType<'run-started'>, end: EntryOfType<'run-ended'> | undefined): string[] => [
  run,
  describeSlot(slot),
  end?.verdict ?? end?.outcome ?? 'running',
  end ? formatDuration(end.ms) : '',
  clip(end?.summary ?? '', 80),
];

function printTranscript(dir: string, io: Io): void {
  const transcript = openTranscript(dir, { lastBytes: io.standalone ? undefined : READ_BYTES });
  let open = '';
  for (let events = transcript.read(READ_BYTES); events.length > 0; events = transcript.read(READ_BYTES)) {
    open += events.map(eventText).join('');
    const whole = open.lastIndexOf('\n');
    if (whole > 0) io.out(open.slice(0, whole).replace(/^\n/, ''));
    open = open.slice(Math.max(0, whole));
  }
  if (open.trim()) io.out(open.replace(/^\n/, ''));
}

function eventText(event: WorkerEvent): string {
  switch (event.type) {
    case 'text':
    case 'thinking':
      return `${event.delta ? '' : '\n'}${event.text}`;
    case 'tool':
      return `\n${event.kind === 'shell' ? '$' : `[${event.name}]`} ${oneLine(event.detail)}`;
    case 'tool-result':
      return `\n${setOff(`${event.ok ? '' : '(failed) '}${clip(event.output.trimEnd(), MAX_TOOL_OUTPUT)}`, QUOTE_BAR)}\n`;
    case 'todos':
      return event.todos.map(({ text, status }) => `\n[${status}] ${oneLine(text)}`).join('');
    case 'usage':
      return '';
    default:
      return `\n(${oneLine(event.text)})`;
  }
}

export const checkCommand = defineCommand({
  summary: 'Show how the files were read',
  details: 'It lists each card, each gate, the lines that look meant as one, and how many cards can run at once.',
  flags: {
    '--json': 'print JSON',
    '--renumber': 'after a merge, keep the cards and decisions of both sides, and give new IDs to those that collide',
  },
  examples: ['check', 'check --renumber'],
  page: 'cards.md',
  async run({ flags, io }) {
    const project = await openProject(io.cwd);
    if (flags.renumber) (flags.json ? io.err : io.out)(`${renumberMemory(project).join('\n')}\n`);
    const { plan, config, decisions: entries } = readFiles(project);
    const warnings = [
      ...plan.warnings,
      ...decisionWarnings(project, entries),
      ...numberedTwice(project, entries),
      ...config.lacking.map(({ problem }) => problem),
      ...(await keyProblems(config)),
    ];
    const decisions = entries.map(({ id, title, kind, status, steps }) => ({ id, title, kind, status, steps }));
    const cards = plan.cards.map((card) => readingOf(card, config));
    const { setup = null, gates, landGates, services, conventions } = config;
    const width = widthOf(plan);
    if (flags.json)
      io.out(json({ setup, gates, landGates, services, conventions, cards, width, decisions, warnings }, 2));
    else {
      const listed = (commands: string[]) => commands.map((command) => `\`${oneLine(command)}\``).join(', ') || 'none';
      const settings = textTable([
        ['Setup', listed(setup ? [setup] : [])],
        ['Gates', listed(gates)],
        ['Before landing', listed(landGates)],
        ...services.map(({ name, command }) => ['Service', `${name}: ${listed([command])}`]),
        ...conventions.map((convention) => ['Convention', `${oneLine(convention.rule, 60)} (${checksOf(convention)})`]),
      ]);
      const totals = Object.entries({ card: cards, decision: decisions, warning: warnings }).map(([noun, all]) =>
        plural(all.length, noun),
      );
      const described = cards.map((card) => describe(card, config));
      io.out(joinParagraphs([settings, ...described, widthPage(plan, width, config.lanes), `${totals.join(', ')}.`]));
      for (const warning of warnings) io.out(`Warning: ${describeProblem(warning)}`);
    }
    if (cards.length === 0) throw new UsageError(NO_CARDS);
  },
});

/** Only the dashboard knows its keys, and it is loaded only for a user who has set some. */
async function keyProblems({ keys }: Config): Promise<Problem[]> {
  if (keys.length === 0) return [];
  const { faultInKeys } = await import('../../../components/key-table.ts');
  const fault = faultInKeys(keys);
  return fault ? [fault.problem] : [];
}

function checksOf({ neverRun, neverAdd, neverChange }: Convention): string {
  const byVerb = { run: neverRun, add: neverAdd, change: neverChange };
  const checks = Object.entries(byVerb).filter(([, names]) => names.length > 0);
  return oneLine(checks.map(([verb, names]) => `never ${verb} ${names.join(', ')}`).join('; ')) || 'told, not checked';
}

function readingOf(card: Card, config: Config) {
  const { id, title, status, risk, race = null, dependsOn, targets, unread } = card;
  const chosen = card.profile?.name ?? config.profile;
  const { stages, escalated } = profileOf(config, card);
  const items = card.items.map((item) => {
    const { id, kind, text, ticked, commands } = item;
    const provedBy = proverOf(item, stages, { roles: castFor(config, card) }) ?? 'main';
    return { id, kind, text, ticked, commands, provedBy };
  });
  const order = {
    profile: chosen,
    role: card.role?.name ?? null,
    escalated: (config.profiles.has(chosen) && escalated) || null,
  };
  return { id, title, status, ...order, risk, race, dependsOn, targets, items, unread };
}

function describe(card: ReturnType<typeof readingOf>, config: Config): string {
  const profile = card.escalated ? `${card.profile}, run as standard because ${card.escalated}` : card.profile;
  const facts = [
    card.status,
    profile,
    ...(card.role ? [`for ${titleOf(config, card.role)}`] : []),
    `${card.risk} risk`,
    ...(card.race ? [`a race of ${card.race}`] : []),
    `depends on ${card.dependsOn.join(', ') || 'nothing'}`,
  ];
  const rows = card.items.map(({ id, kind, text, commands, provedBy }) =>
    commands.length > 0
      ? [id, 'command', `Pitwall runs ${commands.map((command) => `\`${command}\``).join(', ')}`]
      : [id, kind, `${titleOf(config, provedBy)} proves: ${oneLine(text, 80)}`],
  );
  return [
    `${card.id} — ${oneLine(card.title)}`,
    `  ${facts.join(' · ')}`,
    `  targets: ${card.targets.join(', ') || 'the whole project'}`,
    textTable(rows, '  '),
    ...(card.status === 'open' ? card.unread : []).map(({ line, cause }) => `  held by line ${line}: ${cause}`),
  ].join('\n');
}
