import { listOf } from '../../base/text.ts';
import { slotsOf } from '../../config/models.ts';
import { describeSlot } from '../../config/slot.ts';
import { jobOf } from '../../policy/files.ts';
import { profileOf } from '../../policy/profile.ts';
import { command } from '../command.ts';
import { isWorking } from '../parts/condition.ts';
import { roleTitle } from '../parts/runs.ts';
import type { Action, Change, Dashboard, State } from '../state.ts';
import { type Option, open } from './dialog.ts';

const GOES_ON = 'The work goes on. `pitwall` shows it again, and `pitwall pause` stops it.';

export const quit: Action = (dashboard, state) => {
  if (state.setup.banner) return dashboard.host.quit();
  if (!isWorking(state)) return dashboard.host.quit(state.engine === 'up' ? state.status.reason : undefined);
  const roles = rolesThatWouldWait(state);
  const options: Option[] = [
    {
      label: 'Leave it running',
      detail: 'it needs no terminal',
      run: () => (roles.length ? dashboard.setState(standingAnswers(state, roles)) : leave(dashboard)),
    },
    {
      label: 'Pause after this worker',
      detail: 'it finishes first',
      run: (dashboard) => thenQuit(dashboard, ['pause']),
    },
    {
      label: 'Stop now',
      detail: 'the work so far is kept',
      run: (dashboard) => thenQuit(dashboard, ['pause', '--now']),
    },
  ];
  dashboard.setState(open({ title: 'Quit · work is running', options: () => options, ...LEAVING }));
};

const leave = ({ host }: Dashboard) => host.quit(GOES_ON);

const LEAVING = { keys: { 'ctrl+c': leave }, words: { esc: 'stay' } };

function standingAnswers(state: State, roles: string[]): Change {
  const allow = (roles: string[]): Option => ({
    label: `Always use the backup for ${listOf(roles.map((role) => roleTitle(state, role)))}`,
    detail: listOf([
      ...new Set(roles.flatMap((role) => slotsOf(state.files.config, role).backup ?? []).map(describeSlot)),
    ]),
    async run(dashboard) {
      for (const role of roles) if (!(await command(dashboard, 'backup', role, 'always'))) return;
      leave(dashboard);
    },
  });
  const options = [
    { label: 'Just leave', run: leave },
    allow(roles),
    ...(roles.length > 1 ? roles.map((role) => allow([role])) : []),
  ];
  const intro = [
    'If a model fails while you are away, its step waits for it or for you. A standing yes keeps it moving.',
  ];
  return open({ title: 'Before you go', intro, options: () => options, ...LEAVING });
}

/** The roles with work ahead whose backup needs a yes. */
function rolesThatWouldWait(state: State): string[] {
  const { plan, config, state: flight } = state.files;
  const roles = plan.cards
    .filter(({ status }) => status === 'open')
    .flatMap((card) => profileOf(config, card, jobOf(state.files.state, card.id)).stages.map(({ role }) => role));
  return [...new Set(roles)].filter((role) => slotsOf(config, role).backup && !flight.backupAlways.includes(role));
}

async function thenQuit(dashboard: Dashboard, argv: string[]): Promise<void> {
  if (await command(dashboard, ...argv)) dashboard.host.quit(dashboard.getState().feedback?.text);
}
