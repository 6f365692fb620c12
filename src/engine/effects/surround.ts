import { dirname, join } from 'node:path';
import { artifactsPart, conventionsPart, folderPart, graphPart, servicesPart } from '../../assignment/surroundings.ts';
import { namesIn } from '../../base/files/files.ts';
import { runDir } from '../../base/project.ts';
import { redactFile } from '../../base/secrets/redact.ts';
import { listOf, oneLine, The } from '../../base/text.ts';
import { excerptOfGraph } from '../../code-graph/excerpt.ts';
import { refreshGraph } from '../../code-graph/graphify.ts';
import type { Role } from '../../config/types.ts';
import { oneTestCommands } from '../../gates/one-test.ts';
import type { RunRequest } from '../../harness/adapter.ts';
import { ARTIFACTS_FOLDER, collectArtifacts, openArtifacts, readArtifacts } from '../../harness/runs/artifacts.ts';
import { readRequest, runFiles } from '../../harness/runs/run-files.ts';
import type { RunReport } from '../../harness/runs/supervise.ts';
import { changesBetween } from '../../lanes/git/trees.ts';
import { type JobContext, titleOf } from '../../policy/context.ts';
import type { RunEnded } from '../../policy/events.ts';
import { gatesOf } from '../../policy/gates/results.ts';
import { breachesOf, tellBreach } from '../../policy/runs/breaches.ts';
import { partOf } from '../../policy/runs/cast.ts';
import type { Run } from '../../policy/state/attempt.ts';
import type { GateResult } from '../../policy/state/results.ts';
import { record } from '../../project/journal.ts';
import { matcherOf } from '../../verify/paths.ts';
import type { Needs } from '../../workspace/bounds.ts';
import { tellRefused } from '../../workspace/logs.ts';
import { Services } from '../../workspace/services.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type Done, type EffectContext, laneOfRun } from './context.ts';

export interface Surroundings {
  env: Record<string, string>;
  request: Pick<RunRequest, 'conventions' | 'served' | 'graph'>;
  needs: Pick<Needs, 'write' | 'ports'>;
  /** The sections for the assignment. */
  text: string[];
}

interface Coming {
  id: string;
  role: Role;
  proves: string[];
  /** What has been run to ready its lane. */
  setup?: { command: string; failure?: GateResult };
  isMend: boolean;
}

/** Readies them in a lane that is itself ready. Services go on running only if `launch` records the run. */
export async function surround(
  workspace: Workspace,
  context: JobContext,
  run: Coming,
  launch: (around: Surroundings) => Done,
): Done {
  const { lane } = workspace;
  const { config } = context;
  const { base, candidate } = context.attempt;
  const { id, role, proves } = run;
  if (run.isMend) return launch({ env: {}, request: {}, needs: { write: [], ports: [] }, text: [] });
  const graph = await refreshGraph(workspace, base, candidate.tree);
  const services = new Services(workspace, { id, dir: runDir(lane.project, id) });
  // Objective gates and stability are judged by running the product.
  const runsProduct = context.errand ? partOf(context.errand).duty === 'stability' : role.proves.includes('objective');
  const served = config.services.length > 0 && runsProduct;
  let launched = false;
  try {
    if (!served && role.writes !== 'nothing') await services.place();
    const failure = served && (await services.bringUp({ base, tree: candidate.tree, changed: candidate.files > 0 }));
    if (failure) return { type: 'service-failed', result: failure };

    const gates = context.card ? gatesOf(context.card, config) : config.gates;
    const parts = [
      folderPart(context, role, run.setup, oneTestCommands(gates, lane.cwd)),
      conventionsPart(context, role),
      graph.file && graphPart(await excerptFor(workspace, context, graph.file), role),
      servicesPart(services.placed, served),
      artifactsPart(lane.project, context, role, proves),
    ];
    const event = await launch({
      env: { ...graph.env, ...services.env, PITWALL_ARTIFACTS: join(lane.cwd, ARTIFACTS_FOLDER) },
      request: { conventions: config.conventions, served, graph: graph.file !== undefined },
      needs: { write: graph.file ? [dirname(graph.file)] : [], ports: served ? services.ports : [] },
      text: parts.map((part) => part || ''),
    });
    if (event) openArtifacts(lane.cwd);
    launched = event !== undefined;
    return event;
  } finally {
    if (!launched) await services.stop();
  }
}

/** The files that the step has changed, then its targets; with no targets, the whole project. */
async function excerptFor({ lane }: Workspace, { attempt, card }: JobContext, graphFile: string): Promise<string> {
  const changed = new Set(
    (await changesBetween(lane.project, attempt.base, attempt.candidate.tree)).map(({ path }) => path),
  );
  const named = card?.targets ?? [];
  const targets = named.length > 0 || changed.size > 0 ? named : ['.'];
  return excerptOfGraph(graphFile, [(path) => changed.has(path), matcherOf(targets)]);
}

/** Once its processes have ended, and before the lane is looked at. */
export async function clearAway({ project }: EffectContext, run: Run, { outcome }: RunReport): Promise<void> {
  const dir = runDir(project, run.id);
  const [request, { services }] = [readRequest(dir), runFiles(dir)];
  const refs = outcome.kind === 'result' ? outcome.result.evidence.map(({ ref }) => ref) : [];
  if (request) await collectArtifacts(dir, request.cwd, (name) => refs.some((ref) => ref.includes(name)));
  for (const log of namesIn(services)) await redactFile(join(services, log));
}

/** Tells the user what the run saved, and what it did against the conventions. */
export function followUp(task: EffectContext, context: JobContext, run: Run, event: RunEnded): RunEnded {
  const { project, step } = task;
  const { config } = context;
  const dir = runDir(project, run.id);
  const { kept } = readArtifacts(dir);
  if (kept.length > 0) {
    const text = `${The(titleOf(config, run.role))} saved ${oneLine(listOf(kept), 300)} in ${runFiles(dir).artifacts}.`;
    record(project, { type: 'artifacts', step, run: run.id, names: kept, text });
  }
  const refusal = tellRefused(runFiles(dir).refused);
  if (refusal) record(project, { type: 'notice', step, text: refusal });
  for (const breach of breachesOf(run.role, event))
    record(project, { type: 'breach', step, run: run.id, text: tellBreach(config, breach) });
  // Such a command may have installed what the gates would otherwise lack.
  const lane = laneOfRun(project, context, run);
  if (event.flagged && lane.isWhole) lane.note({ setup: undefined });
  return event;
}
