// The commands that set a project up and check it. Those that write show what they would do, and ask first.

import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { EXIT, type ExitCode, UsageError } from '../../base/errors.ts';
import { type Offer, settleOffer } from '../../base/offer.ts';
import { version } from '../../base/package.ts';
import type { Project } from '../../base/project.ts';
import { MEMORY_FOLDER } from '../../base/project.ts';
import { listOf, plural } from '../../base/text.ts';
import { requireUser } from '../../commands/order.ts';
import { wrapped } from '../../commands/pages/layout.ts';
import type { Config } from '../../config/types.ts';
import { checkBeforeInit } from '../../doctor/before-init.ts';
import { checkCapabilities } from '../../doctor/capabilities.ts';
import { checkFiles, checkGit, checkGraph, checkLaneFolder, checkSandbox } from '../../doctor/checks.ts';
import { type Diagnosis, describeDiagnosis, sumUp } from '../../doctor/diagnosis.ts';
import { checkForge } from '../../doctor/forge.ts';
import { checkSlots } from '../../doctor/slots.ts';
import { runEditor, usersEditor } from '../../exec/editor.ts';
import { initialise } from '../../init/initialise.ts';
import { folderWithMemory, openProject } from '../../project/open.ts';
import { isTrusted, requireTrust } from '../../project/trust.ts';
import { trustOffer } from '../../trust/offer.ts';
import { recordTrust } from '../../trust/record.ts';
import { advice, applyChange, type FileUpdate, pendingChanges } from '../../update/changes.ts';
import { defineCommand, type Io } from '../command.ts';
import { canAsk, confirm } from '../confirm.ts';

const NEXT = `Next:
  1. Commit ${MEMORY_FOLDER}/.
  2. Run "pitwall plan" with your goal. Or write cards in ${MEMORY_FOLDER}/STEPS.md, and run "pitwall check".
  3. Run "pitwall" for the dashboard, or "pitwall run" for plain lines.`;

export const initCommand = defineCommand({
  summary: 'Write .pitwall/, proposing setup, gates and models',
  details: 'You can edit the proposal first. It overwrites nothing, and trusts the project.',
  flags: { '--yes': 'take the proposal without asking' },
  standalone: true,
  examples: ['init', 'init --yes'],
  page: 'setup.md#what-init-proposes',
  async run({ flags, io }) {
    requireUser('init');
    const ask = (offer: Offer) => {
      io.out(describeOffer(offer));
      return confirm(io, offer, flags.yes);
    };
    // Git's choice of editor may be the repository's, which is not trusted yet.
    const open = (file: string) => runEditor(usersEditor(), [file]);
    const done = await initialise(io.cwd, (offer) => settleOffer(offer, ask, open));
    if (!done) return refused(io, `\n${MEMORY_FOLDER}/ was not written, and nothing was trusted.`);
    const { written, notes } = done;
    const memoryDir = join(io.cwd, MEMORY_FOLDER);
    const unchanged = `${memoryDir} is already set up, so nothing was changed. "pitwall check" shows how it is read.`;
    if (written.length === 0) io.out([unchanged, ...notes].join('\n'));
    else io.out([`Wrote ${listOf(written)} in ${MEMORY_FOLDER}/.`, NEXT].join('\n\n'));
    return EXIT.done;
  },
});

export const trustCommand = defineCommand({
  summary: 'Show what this project would run, and allow it',
  details: 'A clone or a copy runs nothing until then.',
  flags: { '--yes': 'trust it without asking' },
  examples: ['trust', 'trust --yes'],
  page: 'sandbox.md#trust',
  async run({ flags, io }) {
    requireUser('trust');
    const project = await openProject(io.cwd);
    const offer = await trustOffer(project);
    io.out(describeOffer(offer));
    if (isTrusted(project)) return 'You trust this project already.';
    if (!flags.yes && !canAsk(io)) throw new UsageError('It is not trusted yet. `pitwall trust --yes` says yes.');
    if (!(await confirm(io, offer, flags.yes))) return refused(io, 'It is not trusted, so nothing will run for it.');
    recordTrust(project);
    return 'You now trust this copy of the project.';
  },
});

export const updateCommand = defineCommand({
  summary: 'Bring .pitwall/ up to this version of Pitwall',
  details: 'It shows the changes first, and keeps your models, state, roles and comments.',
  flags: { '--check': 'only show what would change', '--yes': 'write it without asking' },
  standalone: true,
  examples: ['update --check', 'update'],
  page: 'getting-started.md#updating',
  async run({ flags, io }) {
    if (!flags.check) requireUser('update');
    const project = await openProject(io.cwd);
    const changes = pendingChanges(project);
    for (const text of [...changes.map(describe), ...(await advice(project))]) io.out(`${text}\n`);
    if (changes.length === 0) return `${MEMORY_FOLDER}/ needs no change for Pitwall ${version()}.`;
    const files = plural(changes.length, 'file');
    if (flags.check) {
      io.out(`\`pitwall update\` would write ${files}.`);
      // A fresh clone has no generated files, and is up to date all the same.
      return changes.every(({ generated }) => generated) ? EXIT.done : EXIT.failed;
    }
    if (!(await confirm(io, { action: `Write ${files}` }, flags.yes))) return refused(io, 'Nothing was changed.');
    for (const change of changes) applyChange(project, change);
    return `Wrote ${files}. ${MEMORY_FOLDER}/ is up to date for Pitwall ${version()}.`;
  },
});

function describe({ file, before, after, reasons, generated }: FileUpdate): string {
  const head = `${before === undefined ? 'Add' : 'Change'} ${MEMORY_FOLDER}/${file}, which ${reasons.join(' and ')}.`;
  if (before === undefined || generated) return head;
  const [old, now] = [linesOf(before), linesOf(after)];
  const removed = old.filter((line) => !now.includes(line)).map((line) => `  - ${line}`);
  const added = now.filter((line) => !old.includes(line)).map((line) => `  + ${line}`);
  return [head, ...removed, ...added].join('\n');
}

const linesOf = (text: string): string[] => text.split(/[\r\n]+/).filter(Boolean);

function refused(io: Io, outcome: string): ExitCode {
  io.err(outcome);
  return EXIT.failed;
}

const describeOffer = ({ text, facts = [], notes = [] }: Offer): string =>
  [
    wrapped([text]),
    ...facts.map(([name, value]) => `  ${name.padEnd(10)}${value}`),
    ...notes.map((note) => `\n${note}`),
    '',
  ].join('\n');

export const doctorCommand = defineCommand({
  summary: 'Check the harnesses, git and the files',
  details: "It also looks for Graphify, and lists each harness's skills and MCP servers. It works before `init` too.",
  flags: { '--live': 'also make one tiny request to each model, and to the forge' },
  examples: ['doctor', 'doctor --live'],
  page: 'harnesses.md#skills-and-mcp-servers',
  async run({ flags, io }) {
    const isSetUp = folderWithMemory(realpathSync(io.cwd)) !== undefined;
    const { findings: files, config, project } = await (isSetUp ? checkSetUp(io) : checkBeforeInit(io.cwd));
    const live = Boolean(flags.live);
    const slots = config ? await checkModels(project, config, live) : [];
    const lanes = project && checkLaneFolder(project);

    const findings: Diagnosis[] = [];
    for await (const finding of [
      ...files,
      ...(project ? await checkGit(project, config?.branch) : []),
      ...(lanes ? [lanes] : []),
      ...(config && lanes?.level !== 'problem' ? [await checkSandbox(config)] : []),
      ...(config ? [checkGraph(config)] : []),
      ...(project && config && isSetUp ? await checkForge(project, config, { live }) : []),
      ...slots,
      ...(project && config ? await checkCapabilities(project, config, isSetUp && lanes?.level === 'ok') : []),
    ]) {
      findings.push(finding);
      io.out(describeDiagnosis(finding));
    }
    const hint = slots.length > 0 && !live ? ' No model was asked: --live makes one tiny request for each slot.' : '';
    io.out(`\n${sumUp(findings)}${hint}`);
    if (!config) return EXIT.usage;
    return findings.some(({ level }) => level === 'problem') ? EXIT.failed : EXIT.done;
  },
});

async function checkModels(project: Project | undefined, config: Config, live: boolean) {
  if (!project || !config.cluster) return checkSlots(config, { live });
  return (await import('../../doctor/cluster.ts')).checkCluster(project, config, config.cluster, live);
}

async function checkSetUp(io: Io) {
  const project = await openProject(io.cwd);
  const files = checkFiles(project);
  // The other checks start the project's harnesses, and the programs in its git settings.
  if (!isTrusted(project)) for (const finding of files.findings) io.out(describeDiagnosis(finding));
  requireTrust(project);
  return { ...files, project };
}
