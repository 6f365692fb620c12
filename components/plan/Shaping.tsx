// What the user is asked before the plan changes by a key.

import { dim, joined } from '../../src/base/styled/style.ts';
import { listOf } from '../../src/base/text.ts';
import type { Move } from '../../src/memory/rearrange.ts';
import { cardOf, jobOf } from '../../src/policy/context.ts';
import { dependentsOf } from '../../src/policy/orders/plan-orders.ts';
import { runCommand } from '../../src/store/actions/run-command.ts';
import { Dialog } from '../dialogs/Dialog.tsx';
import { useDashboard, useStoreApi } from '../hooks/index.ts';

export const SHAPING = {
  skip: ChangeStatus,
  park: ChangeStatus,
  reopen: ChangeStatus,
  move: PassDependency,
  lanes: Lanes,
};

const CHANGES = {
  skip: { title: 'Skip', command: 'skipStep', others: 'will go on without it' },
  park: { title: 'Park', command: 'parkStep', others: 'will wait until you reopen it' },
  reopen: { title: 'Reopen', command: 'reopenStep', others: 'will wait for it' },
} as const;

function ChangeStatus({ kind, step }: { kind: keyof typeof CHANGES; step: string }) {
  const dashboard = useStoreApi();
  const { title, command, others } = CHANGES[kind];
  const card = useDashboard(({ files }) => cardOf(files.plan, step));
  const isInFlight = useDashboard(({ files }) => jobOf(files.state, step) !== undefined);
  const waiting = useDashboard(({ files }) =>
    dependentsOf(files.plan, step).flatMap(({ id, status }) => (status === 'open' ? id : [])),
  );
  const effects = [
    isInFlight && 'It is in progress. Its worker stops, and its work is kept.',
    card?.status === 'done' && 'Its commit stays, and it is built again.',
    waiting.length > 0 ? `${listOf(waiting, 6)} ${others}.` : 'No open card depends on it.',
  ];
  const submit = (why: string) =>
    runCommand(dashboard, `${kind} ${step} ${why}`, (api, project) => api[command](project, { step, why }));
  return (
    <Dialog
      title={`${title} ${step} · ${card?.title}`}
      tone="warn"
      intro={[joined(effects, ' ')]}
      input={{ label: 'Why', placeholder: 'optional: it goes into DECISIONS.md' }}
      hints={{ enter: kind }}
      onSubmit={submit}
    />
  );
}

function PassDependency({ move: { id: step, to, other } }: { move: Move }) {
  const dashboard = useStoreApi();
  const [first, second] = to === 'before' ? [step, other] : [other, step];
  const move = (unlink: boolean) => () =>
    runCommand(dashboard, `move ${step} ${to} ${other}${unlink ? ' --unlink' : ''}`, (api, project) =>
      api.moveStep(project, { step, to, other, unlink }),
    );
  const options = [
    {
      label: `Build ${first} first`,
      detail: `it stops waiting for ${second}; every other wait stays`,
      run: move(true),
    },
    { label: 'Only move the card', detail: `${first} still waits for ${second}`, run: move(false) },
  ];
  return <Dialog title={`Move ${step} ${to} ${other}? ${first} waits for ${second}`} tone="warn" options={options} />;
}

function Lanes() {
  const dashboard = useStoreApi();
  const lanes = useDashboard(({ files }) => files.config.lanes);
  const submit = (count: string) =>
    count && runCommand(dashboard, `lanes ${count}`, (api, project) => api.setLanes(project, { count }));
  return (
    <Dialog
      title="How many steps at once?"
      aside={dim('saved for the project')}
      intro={['Cards go side by side where neither waits for the other and their targets differ.']}
      input={{ label: 'Lanes', placeholder: `now ${lanes}` }}
      hints={{ enter: 'set' }}
      onSubmit={submit}
    />
  );
}
