import { dim, joined } from '../../base/styled/style.ts';
import { MAIN, refusalOf, type SlotKind, slotsOf } from '../../config/models.ts';
import { describeSlot, type Slot } from '../../config/slot.ts';
import { HARNESS_NAMES } from '../../harness/registry.ts';
import { command } from '../command.ts';
import { installedText, modelsOf } from '../parts/readiness.ts';
import { roleTitle } from '../parts/runs.ts';
import type { Change, Dashboard, State } from '../state.ts';
import { type Form, type Option, open } from './dialog.ts';

interface Target {
  role: string;
  kind: SlotKind;
  title: string;
}

const ROWS = 12;
const USUAL_EFFORTS = ['low', 'medium', 'high'];

/** Harness, then model, then effort. A slot that is in use, or one typed whole, takes a single Enter. */
export function pickSlot(state: State, role: string, kind: SlotKind): Change {
  const target = { role, kind, title: `${roleTitle(state, role)}'s ${kind}` };
  const { config } = state.files;
  const harnesses = [...new Set([...HARNESS_NAMES, ...Object.keys(config.harnesses)])].filter(
    (harness) => config.allow.harnesses?.includes(harness) ?? true,
  );
  const known = slotsInUse(state, target);
  return picker(target, [], 'harness', 'search, or type: harness model effort', (state, text) => {
    const [harness = '', model, effort] = text.trim().split(/\s+/);
    const listed = harnesses.map((name) => ({
      label: `${name} ▸`,
      detail: installedText(state, name),
      run: (dashboard: Dashboard) => dashboard.setState(pickModel(target, name)),
    }));
    const typed = model && harnesses.includes(harness) && choice(target, { harness, model, effort }, 'as typed');
    return withTyped(matching([...known, ...listed], text), typed);
  });
}

function pickModel(target: Target, harness: string): Change {
  const model = (id: string, efforts: string[], detail?: string): Option => ({
    label: id,
    detail,
    run: (dashboard) => dashboard.setState(pickEffort(target, { harness, model: id }, efforts)),
  });
  let typedEarly: string | undefined;
  const options = (state: State, text: string): Option[] => {
    const { done, value = [] } = modelsOf(state, harness);
    const found = matching(
      value.map(({ id, efforts }) => model(id, efforts)),
      text,
    );
    if (!text.trim()) return [{ ...choice(target, { harness }), label: 'Its default model' }, ...found];
    const typed = model(text.trim(), USUAL_EFFORTS, 'as typed');
    if (!done) typedEarly = text;
    // A listing that arrives late must not push what was typed from under the pointer.
    return text === typedEarly ? [typed, ...found] : withTyped(found, typed);
  };
  return picker(target, [harness], 'model', 'search, or type any model ID', options, (state) => {
    const { done, value } = modelsOf(state, harness);
    if (!done) return dim(`asking ${harness} for its models…`);
    return !value?.length && dim(`${harness} lists no models`);
  });
}

function pickEffort(target: Target, slot: Slot, efforts: string[]): Change {
  return picker(target, [describeSlot(slot)], 'effort', 'choose, or type one', (_, text) => {
    const option = (effort?: string) => ({
      ...choice(target, { ...slot, effort }),
      label: effort ?? 'Its default effort',
    });
    return withTyped(matching([option(), ...efforts.map(option)], text), text.trim() && option(text.trim()));
  });
}

const picker = (
  target: Target,
  sofar: string[],
  what: string,
  placeholder: string,
  options: Form['options'],
  aside?: Form['aside'],
) =>
  open({
    title: joined([target.title, ...sofar, `which ${what}?`], ' · '),
    input: { label: 'Find', placeholder, filters: true },
    rows: ROWS,
    options,
    aside: (state) => aside?.(state) || dim('applies at the next launch'),
  });

function choice({ role, kind }: Target, slot: Slot, detail?: string): Option {
  const flags = [...(slot.effort ? [`--effort=${slot.effort}`] : []), ...(kind === 'backup' ? ['--backup'] : [])];
  const words = [role, slot.harness, ...(slot.model ? [slot.model] : [])];
  return {
    label: describeSlot(slot),
    detail,
    run: (dashboard) => command(dashboard, 'model', ...flags, '--', ...words),
  };
}

function slotsInUse({ files: { config } }: State, target: Target): Option[] {
  const current = slotsOf(config, target.role)[target.kind];
  const slots = [MAIN, ...config.roles.keys()]
    .flatMap((role) => Object.values(slotsOf(config, role)))
    .filter((slot) => slot && !refusalOf(config, slot));
  return [...new Map(slots.map((slot) => [describeSlot(slot), slot]))].map(([name, slot]) =>
    choice(target, slot, current && name === describeSlot(current) ? 'set now' : 'in use'),
  );
}

function matching(options: Option[], text: string): Option[] {
  const words = text.toLowerCase().split(/\s+/);
  const exact = ({ label }: Option) => Number(label === text.trim());
  return options
    .filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)))
    .sort((a, b) => exact(b) - exact(a));
}

const withTyped = (found: Option[], typed: Option | false | '' | undefined): Option[] =>
  typed && !found.some(({ label }) => label === typed.label) ? [...found, typed] : found;
