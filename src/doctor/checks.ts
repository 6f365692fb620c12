import { existsSync, mkdtempSync, rmdirSync, statfsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeProblem, messageOf, UsageError } from '../base/errors.ts';
import { isWithin } from '../base/files/paths.ts';
import type { Project } from '../base/project.ts';
import { plural } from '../base/text.ts';
import { identify, PROGRAM } from '../code-graph/graphify.ts';
import { describeAccess, isEmpty, mergeAccess, OPEN } from '../config/access.ts';
import type { Config } from '../config/types.ts';
import { findProgram } from '../exec/find-program.ts';
import { inTemporaryFolder } from '../exec/temporary-folder.ts';
import { leavesOutMemory, memoryFolder } from '../lanes/checkout/sparse.ts';
import { git } from '../lanes/git/git.ts';
import { gitProblems } from '../lanes/git/preflight.ts';
import { decisionWarnings } from '../memory/decision-warnings.ts';
import { readFiles } from '../project/files.ts';
import { probeSandbox } from '../sandbox/status.ts';
import type { Diagnosis } from './diagnosis.ts';

const LITTLE_SPACE = 1024 ** 3;
const MOVE_LANES = 'Set XDG_STATE_HOME to a folder with room, that you may write in, outside the repository.';

/** There are no settings if a file cannot be used. */
export function checkFiles(project: Project): { findings: Diagnosis[]; config?: Config } {
  const subject = 'files';
  try {
    const { plan, config, decisions } = readFiles(project);
    const text = `${plural(plan.cards.length, 'card')}, ${plural(decisions.length, 'decision')}`;
    const fix = 'Correct the line. "pitwall check" shows how the plan is read.';
    const warnings = [...plan.warnings, ...decisionWarnings(project, decisions)].map(
      (warning): Diagnosis => ({ level: 'warning', subject, text: describeProblem(warning), fix }),
    );
    return { config, findings: [{ level: 'ok', subject, text }, ...warnings] };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const fix = 'Correct the file, and run doctor again to check the models.';
    return { findings: [{ level: 'problem', subject, text: error.message, fix }] };
  }
}

export async function checkGit(project: Project, branch: string | undefined): Promise<Diagnosis[]> {
  const [version, problems] = await Promise.all([git(project.root, ['--version']), gitProblems(project, branch)]);
  const subject = 'git';
  const text = `${version.replace('git version ', '')}; identity, signing and hooks are in order`;
  const findings: Diagnosis[] =
    problems.length > 0
      ? problems.map(({ fatal, text, fix }) => ({ level: fatal ? 'problem' : 'warning', subject, text, fix }))
      : [{ level: 'ok', subject, text }];
  if (!(await leavesOutMemory(project))) return findings;
  const sparse = `The checkout is sparse. The next landing adds ${memoryFolder(project)}/ to its patterns, so that git keeps those files.`;
  return [...findings, { level: 'ok', subject, text: sparse }];
}

export function checkLaneFolder({ evidenceDir, lanesDir, root }: Project): Diagnosis {
  const fault = [evidenceDir, lanesDir].map((folder) => checkFolder(folder, root)).find(Boolean);
  return fault ?? { level: 'ok', subject: 'lanes', text: `${lanesDir}; logs in ${evidenceDir}` };
}

function checkFolder(wanted: string, root: string): Diagnosis | undefined {
  const about = { subject: 'lanes', fix: MOVE_LANES };
  let folder = wanted;
  while (!existsSync(folder)) folder = dirname(folder);
  try {
    rmdirSync(mkdtempSync(join(folder, '.doctor-')));
  } catch (error) {
    return { ...about, level: 'problem', text: `Cannot write in ${folder}: ${messageOf(error)}` };
  }
  const inside = `${wanted} is inside the repository, where git will list the logs.`;
  if (isWithin(root, wanted)) return { ...about, level: 'warning', text: inside };
  const { bavail, bsize } = statfsSync(folder);
  const free = bavail * bsize;
  if (free < LITTLE_SPACE)
    return { ...about, level: 'warning', text: `Only ${Math.floor(free / 1024 ** 2)} MB are free in ${folder}.` };
  return undefined;
}

export async function checkSandbox(config: Config): Promise<Diagnosis> {
  const subject = 'sandbox';
  const { isOn, fault } = await probeSandbox(config);
  const reach = 'workers and the code that they write can reach all that you can';
  if (fault && isOn && config.cluster)
    return {
      level: 'warning',
      subject,
      text: 'does not work here, which on a cluster stops only commit hooks.',
      fix: fault,
    };
  if (fault && isOn) return { level: 'problem', subject, text: fault, fix: 'Or go without it: `pitwall run` asks.' };
  if (fault) return { level: 'warning', subject, text: `off by your yes, so ${reach}.`, fix: fault };
  if (!isOn) return { level: 'ok', subject, text: `off, as you have set it, so ${reach}` };
  const { network, ...granted } = config.sandbox.access;
  const hosts = network.includes(OPEN) ? 'open' : `closed but for ${["the model's provider", ...network].join(', ')}`;
  const more = isEmpty(mergeAccess(granted)) ? '' : `; lanes may also ${describeAccess(mergeAccess(granted))}`;
  return { level: 'ok', subject, text: `on, and tried; the network is ${hosts}${more}` };
}

const INSTALL = '"uv tool install graphifyy"';

export async function checkGraph({ graph, limits, cluster }: Config): Promise<Diagnosis> {
  const subject = 'code graph';
  const path = findProgram(PROGRAM);
  if (cluster) return { level: 'ok', subject, text: 'not in use, as lanes run on a cluster' };
  if (!graph) return { level: 'ok', subject, text: 'not in use, as "graph" is false' };
  if (!path) return { level: 'ok', subject, text: `not in use. Graphify is optional, and comes with ${INSTALL}` };
  const identity = await inTemporaryFolder('graph', (folder) => identify({ folder, timeoutMs: limits.graph }));
  if ('version' in identity) return { level: 'ok', subject, text: `Graphify ${identity.version} is in use (${path})` };
  const fix = `Put the real one first on PATH (${INSTALL}), or set "graph: false".`;
  return { level: 'warning', subject, text: `${path} is not in use. ${identity.fault}`, fix };
}
