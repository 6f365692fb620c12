import type { Project } from '../base/project.ts';
import { giveOrder } from '../engine/client.ts';
import type { Order } from '../policy/order.ts';
import { requireHuman } from './guard.ts';

/** `notice` is the engine's account of what it did, as the journal has it. It is to be shown, and never searched. */
export interface Receipt {
  notice: string;
}

/** Gives a command's order to the engine. */
export async function submit(project: Project, command: string, order: Order): Promise<Receipt> {
  requireHuman(command);
  const { text } = await giveOrder(project, order);
  return { notice: text };
}
