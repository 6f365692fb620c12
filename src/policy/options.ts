// How questions and their options are put to the Human.
import { the } from '../base/text.ts';
import { describeAccess } from '../config/access.ts';
import { slotsOf } from '../config/models.ts';
import { describeSlot } from '../config/slot.ts';
import type { Config } from '../config/types.ts';
import type { Question } from '../memory/question.ts';
import { titleOf } from './files.ts';
import { usableBackup } from './slots.ts';

type Wording = [title: string, labels: Record<string, string>];

/** Starts the option that has a specialist look into a stuck step, as in `ask-architect`. */
export const CONSULT = 'ask-';

const COMMON: Record<string, string> = {
  retry: 'Try again',
  skip: 'Skip this step and keep its work',
  park: 'Park this step for later',
  widen: 'Widen the scope and restore those changes',
  release: 'Allow the protected test to be changed',
  grant: 'Grant it to this project, in your own settings',
  drop: 'Do without it',
  revise: 'Send it back; a note says what to change',
  cards: 'Make cards of the findings; a note such as "1 3" picks some',
};

const WORDINGS: Record<Question['kind'], Wording> = {
  'model-failure': [
    "{role}'s model failed",
    {
      retry: 'Retry now',
      backup: 'Use the backup for this step',
      'backup-always': 'Use the backup whenever {role} fails',
    },
  ],
  baseline: ['The project fails before any work', { retry: 'Check again', continue: 'Start anyway' }],
  blocked: ['{role} is blocked', { retry: 'Go on; a note is your answer' }],
  dispute: ['{role} disputes a test', { keep: 'The test stands' }],
  limit: ['The step keeps failing', { retry: 'Try again; a note is a hint' }],
  'no-result': ['{role} gave no result', {}],
  'empty-change': [
    'Nothing has changed',
    { retry: 'Send it back to {role}', accept: 'No change is needed; check it as it is' },
  ],
  scope: ['The change needs a wider scope', { refuse: 'Keep the scope and send it back' }],
  gate: ['A gate cannot run', { retry: 'Run it again', repair: 'Make it part of the step to mend this' }],
  service: ['A service is not ready', { retry: 'Start it again', repair: 'Make it part of the step to mend this' }],
  landing: ['The step cannot land', {}],
  card: [
    'The card changed in flight',
    { continue: 'Untick it and go on', drop: 'Leave the card as it is and put the work aside' },
  ],
  repository: ['Git settings changed', { restore: 'Restore them', keep: 'Keep them as they are now' }],
  settings: ['The settings have lost a gate', { retry: 'It is back; look again', accept: 'Go on without it' }],
  sandbox: [
    'The sandbox does not work here',
    { retry: 'It is mended; try again', without: 'Go without it on this machine' },
  ],
  access: ['More access is wanted', { refuse: 'Go on without it' }],
  unread: ['A line of the card cannot be read', { retry: 'It is mended; look again' }],
  budget: ['A budget is reached', { continue: 'Allow as much again' }],
  stopped: ['{role} is stopped', { continue: 'Go on from the kept work' }],
  error: ['Something went wrong', {}],
  offer: ['A {role} pass is on offer', { accept: 'Add the {role} pass', decline: 'Do without it' }],
  planning: [
    '{role} asks',
    { accept: 'Take the recommended answer', answer: 'Answer in a note', drop: 'Stop planning' },
  ],
  plan: ['A plan is proposed', { approve: 'Agree to these cards and their commands', drop: 'Stop planning' }],
  design: ['A design is proposed', { approve: 'Agree to these decisions', drop: 'Stop planning' }],
  findings: ['{role} has findings', { dismiss: 'Keep the report and add no card' }],
  command: ['Main proposes a command', { run: 'Run it', decline: 'Do without it' }],
  topics: ['Topics for debate are proposed', { approve: 'Let councils meet on these', drop: 'Keep the list as it is' }],
  council: [
    "{role}'s council is too small",
    { retry: 'Call the missing members again', alone: 'Let {role} work without the council' },
  ],
  'not-ready': [
    'The release is held',
    { retry: 'Start again from the tip', continue: 'Go on in spite of it', drop: 'Do not release' },
  ],
  release: [
    'A release is ready',
    { approve: 'Make the tag', revise: 'Have the notes redrafted; a note says how', drop: 'Do not release' },
  ],
};

/** Some options follow the settings, which the Human may change while the question is open. */
export function optionsOf(
  config: Config,
  { outage, role = '', options, stuck }: Pick<Question, 'outage' | 'role' | 'options' | 'stuck'>,
): string[] {
  const helpers = stuck ? [...config.roles.values()].filter(({ offeredOn }) => offeredOn.includes('stuck')) : [];
  if (!outage) return [...options, ...helpers.map(({ name }) => CONSULT + name)];
  return usableBackup(config, role, outage.slot, outage) ? ['retry', 'backup', 'backup-always'] : ['retry'];
}

/** Whether the option is refused without the Human's words. */
export const needsNote = (option: string): boolean => ['answer', 'revise'].includes(option);

/** Whether it means little without them. */
export const wantsNote = ({ kind }: Question, option: string): boolean =>
  needsNote(option) || (option === 'retry' && ['blocked', 'limit'].includes(kind));

export const questionTitle = (question: Question, config: Config): string =>
  withRole(WORDINGS[question.kind][0], question, config);

export function optionLabel(question: Question, option: string, config: Config): { label: string; detail?: string } {
  if (option.startsWith(CONSULT))
    return { label: `Have ${the(titleOf(config, option.slice(CONSULT.length)))} look into it, then go on` };
  const label = withRole(WORDINGS[question.kind][1][option] ?? COMMON[option] ?? option, question, config);
  if (option === 'grant' && question.access) return { label, detail: describeAccess(question.access) };
  const backup = option.startsWith('backup') ? slotsOf(config, question.role ?? '').backup : undefined;
  return { label, detail: backup && describeSlot(backup) };
}

const withRole = (text: string, { role = '' }: Question, config: Config): string =>
  text.replace('{role}', () => titleOf(config, role));
