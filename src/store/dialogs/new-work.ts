// The ways to give Pitwall something new to do. Each ends in a command.

import { inline } from '../../base/styled/markdown.ts';
import { dim, warn } from '../../base/styled/style.ts';
import { AUTO } from '../../config/defaults.ts';
import { MAIN } from '../../config/models.ts';
import type { Role } from '../../config/types.ts';
import { describeStages } from '../../policy/graph/describe.ts';
import { command } from '../command.ts';
import { selectStep } from '../parts/selection.ts';
import type { Change, State } from '../state.ts';
import { compose, type Send } from './compose.ts';
import { open } from './dialog.ts';
import { talk } from './talk.ts';

export const WISH = 'What do you want to build?';

const WAYS: [label: string, detail: string, form: (state: State) => Change][] = [
  ['Plan from a wish', 'the Architect asks, then proposes cards', askWish],
  ['Plan from a file', 'a specification that you have written', planFromFile],
  ['Add one card', 'in your own words, with its profile', addCard],
  ['Import a plan', 'spec-kit, Kiro, Ralph, Task Master, a checklist', importPlan],
  ['Talk to Main', 'it explains, and proposes commands', (state) => ({ ...show('main'), ...talk(state) })],
  ['Ask a specialist', 'for a report, an audit or an edit', askSpecialist],
  ['Record a decision', 'every worker is held to it', decide],
  ['Find topics for debate', 'what a council of models should meet on', debate],
  ['Release', 'gates, notes and a local tag', release],
];

export const newWork = (): Change =>
  open({
    title: 'New',
    options: () => WAYS.map(([label, detail, form]) => ({ label, detail, run: ({ setState }) => setState(form) })),
  });

const show = (view: string): Change => ({ view, trail: [], search: '', filter: '', ...selectStep(undefined) });

/** Runs the command with the words after it, in the view where its result will appear. */
const inView =
  (view: string, ...argv: string[]): Send =>
  (dashboard, text) => {
    dashboard.setState(show(view));
    return command(dashboard, ...argv, ...(text ? [text] : []));
  };

export function askWish(state: State): Change {
  return compose(state, {
    name: 'wish',
    title: WISH,
    input: { label: '❯', placeholder: 'A sentence is enough. Paste more if you have it.' },
    aside: () => dim('nothing is built before your yes'),
    words: { enter: 'plan it', esc: 'later', more: [['ctrl+j', 'new line']] },
    send: inView('board', 'plan', '--'),
  });
}

function planFromFile(state: State): Change {
  return compose(state, {
    name: 'spec',
    title: 'Plan from a file',
    input: { label: 'File', placeholder: 'a path, such as docs/spec.md' },
    words: { enter: 'plan it' },
    send: inView('board', 'plan', '--file'),
  });
}

function addCard(state: State): Change {
  const { profile: usual, profiles } = state.files.config;
  return compose(state, {
    name: 'card',
    title: 'Add one card · with which profile?',
    input: { label: 'Card', placeholder: '' },
    words: { enter: 'add' },
    send: [...new Set([usual, ...profiles.keys()])].map((name) => ({
      label: name,
      detail: name === AUTO ? 'triage picks the roles' : describeStages(state.files.config, profiles.get(name) ?? []),
      needs: 'what is to be done',
      send: inView('board', 'add', ...(name === usual ? [] : ['--profile', name]), '--'),
    })),
  });
}

function importPlan(state: State): Change {
  const needs = 'a file or a folder, such as specs/ or prd.json';
  const look: Send = (dashboard, path) => command(dashboard, 'import', '--dry-run', '--', path).then(() => false);
  return compose(state, {
    name: 'import',
    title: 'Import a plan',
    input: { label: 'Path', placeholder: '' },
    send: [
      { label: 'Add its cards', detail: 'the source is not changed', needs, send: inView('board', 'import', '--') },
      { label: 'Show what it would add', detail: 'nothing is written', needs, send: look },
    ],
  });
}

const edits = ({ writes }: Role): boolean => writes === 'targets' || writes === 'docs';

/** The roles of the usual loop are reached through cards. */
function askSpecialist(state: State): Change {
  const { roles, profile, profiles } = state.files.config;
  const usual = [MAIN, ...(profiles.get(profile) ?? []).map(({ role }) => role)];
  const asked = [...roles.values()].filter(
    (role) => !usual.includes(role.name) && (role.output === 'report' || role.duties.audit || edits(role)),
  );
  return compose(state, {
    name: 'request',
    title: 'Ask a specialist',
    aside: () => dim('one that edits gets a card'),
    input: { label: 'Request', placeholder: '' },
    words: { enter: 'ask' },
    send: asked
      .toSorted((a, b) => Number(edits(a)) - Number(edits(b)))
      .map((role) => ({
        label: role.title,
        detail: [edits(role) ? warn('edits  ') : 'reports', '  ', role.when],
        needs: 'what you want to know, or to have done',
        send: role.needsTargets ? askTarget(role) : inView(edits(role) ? 'board' : 'main', 'ask', '--', role.name),
      })),
  });
}

const askTarget =
  ({ name, title }: Role): Send =>
  ({ setState }, request) => {
    setState((state) =>
      compose(state, {
        name: 'target',
        title: `${title} · what may it change?`,
        input: { label: 'Paths', placeholder: 'files or folders, with commas between' },
        words: { enter: 'add the card' },
        send: (dashboard, paths) => inView('board', 'ask', '--target', paths, '--', name)(dashboard, request),
      }),
    );
    return false;
  };

function decide(state: State): Change {
  return compose(state, {
    name: 'decision',
    title: 'Record a decision',
    input: { label: 'Decision', placeholder: 'a title; further lines say why' },
    words: { enter: 'record', more: [['ctrl+j', 'new line']] },
    send(dashboard, text) {
      const [title = '', ...why] = text.split('\n');
      return inView('decisions', 'decide', '--', title)(dashboard, why.join('\n'));
    },
  });
}

function debate(state: State): Change {
  return compose(state, {
    name: 'debate',
    title: 'Find topics for debate',
    intro: ['A role with a `team` of models holds a council on work that turns on one of these topics.'].map(inline),
    input: { label: 'Hint', placeholder: 'optional: what worries you' },
    send: [{ label: 'Have the Architect propose them', send: inView('board', 'debate', '--') }],
  });
}

function release(state: State): Change {
  return compose(state, {
    name: 'tag',
    title: 'Release',
    intro: [
      'Every gate runs, stability is judged and notes are drafted. Your yes makes a local tag; nothing is pushed.',
    ],
    input: { label: 'Tag', placeholder: 'optional: the next version, unless you type one' },
    send: [
      { label: 'Prepare the release', send: inView('board', 'release', '--') },
      { label: 'Prepare it, with a security audit', send: inView('board', 'release', '--audit', '--') },
    ],
  });
}
