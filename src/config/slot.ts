import * as z from 'zod';

export const slotSchema = z.object({
  harness: z.string(),
  model: z.string().optional(),
  effort: z.string().optional(),
});

export type Slot = z.infer<typeof slotSchema>;

export const describeSlot = ({ harness, model, effort }: Slot): string =>
  [harness, model, effort].filter(Boolean).join(' ');

export const sameSlot = (a: Slot, b: Slot): boolean =>
  a.harness === b.harness && a.model === b.model && a.effort === b.effort;

/** `local` in the model "local/qwen3". */
export const providerOf = ({ model }: Slot): string | undefined => model?.match(/^([^/]+)\//)?.[1];

/** Slots on one account share a login, a bill and a usage limit. */
export const accountOf = (slot: Slot): string => [slot.harness, providerOf(slot)].filter(Boolean).join(' ');
