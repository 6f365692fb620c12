import { UsageError } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { giveOrder } from '../client/engine.ts';
import type { Order } from '../policy/orders/order.ts';
import { requireTrust } from '../project/trust.ts';

/** `notice` is the engine's account of what it did, as the journal has it. It is to be shown, and never searched. */
export interface Receipt {
  notice: string;
}

/** Every command that changes anything starts with this. */
export function requireUser(command: string): void {
  if (!process.env.PITWALL_RUN) return;
  throw new UsageError(
    `\`pitwall ${command}\` is the user's to run, not a worker's. Say what you need in your result.`,
  );
}

/** Or with this, if it runs the project's code. */
export function requireRightToRun(project: Project, command: string): void {
  requireUser(command);
  requireTrust(project);
}

/** Gives a command's order to the engine. */
export async function submit(project: Project, command: string, order: Order): Promise<Receipt> {
  requireUser(command);
  const { text } = await giveOrder(project, order);
  return { notice: text };
}
