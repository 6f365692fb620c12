// The ways to give Pitwall something new to do. Each ends in a command.

import { inline } from '../../src/base/styled/markdown.ts';
import { dim, warn } from '../../src/base/styled/style.ts';
import { MAIN } from '../../src/config/models.ts';
import type { Role } from '../../src/config/types.ts';
import { errandReply, runCommand, type Work } from '../../src/store/actions/run-command.ts';
import type { Commands } from '../../src/store/dashboard.ts';
import { roleTitle } from '../../src/store/selectors/runs.ts';
import { openDialog } from '../../src/store/slices/dialog.ts';
import { useDashboard, useStoreApi } from '../hooks/index.ts';
import { begin, showAfresh } from './begin.ts';
import { Dialog } from './Dialog.tsx';
import { OpenPull, PlanFromIssue } from './Forge.tsx';

export const NEW_WORK = {
  newWork: Menu,
  wish: Wish,
  spec: PlanFromFile,
  import: ImportPlan,
  specialist: AskSpecialist,
  target: AskTarget,
  decision: RecordDecision,
  debate: FindTopics,
  release: Release,
  issue: PlanFromIssue,
  pull: OpenPull,
};

const WAYS = [
  ['wish', 'Plan from a goal', 'the Architect asks, then proposes cards'],
  ['spec', 'Plan from a file', 'a specification that you have written'],
  ['card', 'Add one card', 'in your own words, with its targets and a gate'],
  ['import', 'Import a plan', 'spec-kit, Kiro, Ralph, Task Master, a checklist'],
  ['talk', 'Talk to Main', 'it explains, and proposes commands'],
  ['specialist', 'Ask a specialist', 'for a report, an audit or an edit'],
  ['decision', 'Record a decision', 'every worker is held to it'],
  ['debate', 'Find topics for debate', 'what a council of models should meet on'],
  ['release', 'Release', 'gates, notes and a local tag'],
  ['issue', 'Plan from an issue', 'on GitHub, GitLab, Gitea or Forgejo'],
  ['pull', 'Pull request', 'push the branch, and follow checks and reviews'],
] as const;

const NEW_LINE = { 'ctrl+j': 'new line' };

function Menu() {
  const { setState } = useStoreApi();
  const options = WAYS.map(([kind, label, detail]) => ({
    label,
    detail,
    run: () => setState((state) => ({ ...(kind === 'talk' && showAfresh('main')), ...openDialog({ kind })(state) })),
  }));
  return <Dialog title="New" options={options} />;
}

function useErrand<Kind extends 'plan' | 'ask' | 'debate' | 'release'>(kind: Kind) {
  const dashboard = useStoreApi();
  return (words: string, request: Parameters<Commands[Kind]>[1], view?: string) => {
    const give: Work = (api, project, observer) => api[kind](project, request, observer).then(errandReply);
    return begin(dashboard, `${kind} ${words}`, give, view);
  };
}

function Wish() {
  const plan = useErrand('plan');
  return (
    <Dialog
      title="What do you want to build?"
      aside={dim('nothing is built before your yes')}
      input={{ label: '❯', placeholder: 'A sentence is enough. Paste more if you have it.' }}
      hints={{ enter: 'plan it', esc: 'later', ...NEW_LINE }}
      onSubmit={(goal) => goal && plan(goal, { goal })}
      keepsDraft
    />
  );
}

function PlanFromFile() {
  const { cwd } = useStoreApi().setup;
  const plan = useErrand('plan');
  const input = { label: 'File', placeholder: 'a path, such as docs/spec.md' };
  const submit = (path: string) => path && plan(`--file ${path}`, { file: { cwd, path } });
  return <Dialog title="Plan from a file" input={input} hints={{ enter: 'plan it' }} onSubmit={submit} keepsDraft />;
}

function ImportPlan() {
  const dashboard = useStoreApi();
  const needs = 'a file or a folder, such as specs/ or prd.json';
  function importing(path: string, dryRun: boolean): Work {
    const request = { cwd: dashboard.setup.cwd, path, dryRun };
    return async (api, project) => ({ notice: api.importPage(await api.importCards(project, request), request) });
  }
  const add = (path: string) => begin(dashboard, `import ${path}`, importing(path, false));
  // The path is kept for the real thing.
  const look = (path: string) =>
    runCommand(dashboard, `import --dry-run ${path}`, importing(path, true)).then(() => false);
  const options = [
    { label: 'Add its cards', detail: 'the source is not changed', needs, run: add },
    { label: 'Show what it would add', detail: 'nothing is written', needs, run: look },
  ];
  return <Dialog title="Import a plan" input={{ label: 'Path' }} options={options} keepsDraft />;
}

const edits = ({ writes }: Role): boolean => writes === 'targets' || writes === 'docs';

/** The roles of the usual loop are reached through cards. */
function AskSpecialist() {
  const ask = useErrand('ask');
  const dashboard = useStoreApi();
  const { roles, profile, profiles } = useDashboard(({ files }) => files.config);
  const usual = [MAIN, ...(profiles.get(profile) ?? []).map(({ role }) => role)];
  const options = [...roles.values()]
    .filter((role) => !usual.includes(role.name) && (role.output === 'report' || role.duties.audit || edits(role)))
    .sort((a, b) => Number(edits(a)) - Number(edits(b)))
    .map((role) => ({
      label: role.title,
      detail: [edits(role) ? warn('edits  ') : 'reports', '  ', role.when],
      needs: 'what you want to know, or to have done',
      run(text: string) {
        if (!role.needsTargets)
          return ask(`${role.name} ${text}`, { role: role.name, text }, edits(role) ? 'board' : 'main');
        dashboard.setState(openDialog({ kind: 'target', role: role.name, text }));
        return false;
      },
    }));
  const frame = { title: 'Ask a specialist', aside: dim('one that edits gets a card') };
  return <Dialog {...frame} input={{ label: 'Request' }} options={options} hints={{ enter: 'ask' }} keepsDraft />;
}

function AskTarget({ role, text }: { role: string; text: string }) {
  const ask = useErrand('ask');
  const title = useDashboard((state) => `${roleTitle(state, role)} · what may it change?`);
  const input = { label: 'Paths', placeholder: 'files or folders, with commas between' };
  const submit = (target: string) => target && ask(`${role} ${text}`, { role, text, target });
  return <Dialog title={title} input={input} hints={{ enter: 'add the card' }} onSubmit={submit} keepsDraft />;
}

function RecordDecision() {
  const dashboard = useStoreApi();
  function record(words: string) {
    const [title = '', ...why] = words.split('\n');
    const work: Work = (api, project) => api.recordDecision(project, { title, text: why.join('\n') });
    return words && begin(dashboard, `decide ${title}`, work, 'decisions');
  }
  const input = { label: 'Decision', placeholder: 'a title; further lines say why' };
  const hints = { enter: 'record', ...NEW_LINE };
  return <Dialog title="Record a decision" input={input} hints={hints} onSubmit={record} keepsDraft />;
}

function FindTopics() {
  const debate = useErrand('debate');
  return (
    <Dialog
      title="Find topics for debate"
      intro={[inline('A role with a `team` of models holds a council on work that turns on one of these topics.')]}
      input={{ label: 'Hint', placeholder: 'optional: what worries you' }}
      options={[{ label: 'Have the Architect propose them', run: (hint) => debate(hint, { hint }) }]}
      keepsDraft
    />
  );
}

function Release() {
  const release = useErrand('release');
  const prepare = (audit: boolean) => (tag: string) => release(tag, { tag: tag || undefined, audit });
  return (
    <Dialog
      title="Release"
      intro={[
        'Every gate runs, stability is judged and notes are drafted. Your yes makes a local tag; nothing is pushed.',
      ]}
      input={{ label: 'Tag', placeholder: 'optional: the next version, unless you type one' }}
      options={[
        { label: 'Prepare the release', run: prepare(false) },
        { label: 'Prepare it, with a security audit', run: prepare(true) },
      ]}
      keepsDraft
    />
  );
}
