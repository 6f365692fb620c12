// What the project's CI runs on every change. A toolchain takes from it only the commands that it knows to be checks.
import { isRecord, stringsIn, type Table, tableAt, union } from '../../base/data.ts';
import { lastCall } from '../../base/last-call.ts';
import { type Call, callsOf } from '../../gates/calls/calls.ts';
import type { Survey } from '../../gates/calls/survey.ts';
import { publishes, whyUnfit } from './unfit.ts';

interface Job {
  steps: { script: string; folder: string }[];
  /** The servers that are started for it. */
  services: string[];
}

const WORKFLOW = /^\.(github|gitea|forgejo)\/workflows\/[^/]+\.ya?ml$/;
const SHIPS = /deploy|publish|release|pages/i;

/** Those that run in this folder. */
export const ciCalls = (survey: Survey): Call[] => ciOf(topOf(survey)).calls.filter(({ at }) => at === survey);

/** The arguments of each call of the program that could stand in a gate as they are. */
export const argsAmong = (calls: Call[], program: RegExp): string[][] =>
  calls.filter((call) => program.test(call.program) && isPlain(call)).map(({ args }) => args);

export const isPlain = (call: Call): boolean => !whyUnfit([call]) && !/[$`\p{Cc}\p{Cf}]|\{/u.test(call.args.join());

export const ciServices = (survey: Survey): string[] => ciOf(topOf(survey)).services;

const topOf = (survey: Survey): Survey => survey.upward().at(-1) ?? survey;

const ciOf = lastCall((top: Survey) => {
  const workflows = top.files.filter((file) => WORKFLOW.test(file)).map(top.data);
  const jobs = [...workflows.flatMap(githubJobs), ...gitlabJobs(top.data('.gitlab-ci.yml'))];
  const steps = jobs.flatMap((job) => job.steps).map(({ script, folder }) => callsOf(script, top.at(folder)));
  // What follows `||` lets the command before it fail.
  const isBinding = ({ line }: Call) => !/\|\|\s*(true|:|echo|exit 0)/.test(line);
  return {
    calls: steps.flatMap((calls) => (calls.some(publishes) ? [] : calls.filter(isBinding))),
    services: union(...jobs.map(({ services }) => services)),
  };
});

function githubJobs(workflow: Table): Job[] {
  const events = isRecord(workflow.on) ? Object.keys(workflow.on) : stringsIn(workflow.on);
  const push = tableAt(workflow.on, 'push');
  const isOnChange = (event: string) =>
    event === 'push' ? !push.tags || push.branches : /^(pull_request|merge_group|workflow_call)$/.test(event);
  if (!events.some(isOnChange) || hasSecrets(workflow.env)) return [];
  const folderIn = (table: Table) => tableAt(table, 'defaults', 'run')['working-directory'];
  const binds = (part: Table) => part['continue-on-error'] !== true && !hasSecrets([part.env, part.run]);
  return Object.entries(tableAt(workflow, 'jobs')).flatMap(([name, value]) => {
    const job = tableAt(value);
    if (SHIPS.test(name) || job.environment || !binds(job) || /^windows/.test(String(job['runs-on']))) return [];
    const steps = (Array.isArray(job.steps) ? job.steps : []).map((step) => tableAt(step)).filter(binds);
    return {
      steps: steps.map((step) => ({
        // An expression must not pass for a plain word, or for two.
        script: typeof step.run === 'string' ? step.run.replace(/\$\{\{.*?\}\}/g, '$CI_VALUE') : '',
        folder: String(step['working-directory'] ?? folderIn(job) ?? folderIn(workflow) ?? '.'),
      })),
      services: Object.keys(tableAt(job, 'services')),
    };
  });
}

const hasSecrets = (value: unknown): boolean => stringsIn(value).some((text) => /\bsecrets[.[]/.test(text));

function gitlabJobs(pipeline: Table): Job[] {
  return Object.entries(pipeline).flatMap(([name, value]) => {
    const job = tableAt(value);
    const isOptional = job.when === 'manual' || job.allow_failure === true || stringsIn(job.only).includes('tags');
    const isPrivileged = job.environment || job.secrets || job.id_tokens || SHIPS.test(`${name} ${job.stage}`);
    if (!job.script || name.startsWith('.') || isOptional || isPrivileged) return [];
    const images = [job.services ?? pipeline.services ?? []].flat().map((each) => tableAt(each).name ?? each);
    return {
      steps: [{ script: stringsIn([job.before_script, job.script]).join('\n'), folder: '.' }],
      services: stringsIn(images).map((image) => image.replace(/:.*/, '')),
    };
  });
}
