import type { ComponentType } from 'react';
import type { DialogRequest } from '../../src/store/slices/dialog.ts';
import { useKeys, useStoreApi } from '../hooks/index.ts';
import { EffortPicker, HarnessPicker, ModelPicker } from '../models/SlotPicker.tsx';
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx';
import { KeyHints } from '../ui/index.ts';
import { Answer } from './Answer.tsx';
import { Filter, FindRole, Search } from './Find.tsx';
import { NEW_WORK } from './NewWork.tsx';
import { Prompt, Talk } from './Prompt.tsx';
import { BeforeYouGo, Quit } from './Quit.tsx';
import { DropErrand, RejectStep, SendNote, StopWorkers } from './StepOrders.tsx';

const DIALOGS: { [Kind in DialogRequest['kind']]: ComponentType<DialogRequest & { kind: Kind }> } = {
  ...NEW_WORK,
  search: Search,
  filter: Filter,
  findRole: FindRole,
  prompt: Prompt,
  talk: Talk,
  quit: Quit,
  beforeYouGo: BeforeYouGo,
  reject: RejectStep,
  note: SendNote,
  drop: DropErrand,
  stop: StopWorkers,
  answer: Answer,
  harness: HarnessPicker,
  model: ModelPicker,
  effort: EffortPicker,
};

export function OpenDialog({ request }: { request: DialogRequest }) {
  const Component = DIALOGS[request.kind] as ComponentType<DialogRequest>;
  return (
    <ErrorBoundary key={request.kind} name="The dialog" fallback={<WayOut />}>
      <Component {...request} />
    </ErrorBoundary>
  );
}

function WayOut() {
  const { setState } = useStoreApi();
  useKeys((input) => 'key' in input && ['esc', 'ctrl+c'].includes(input.key) && setState({ dialog: undefined }));
  return <KeyHints hints={[['esc', 'close']]} />;
}
