import { EXIT } from '../base/errors.ts';
import { giveOrder } from '../engine/client.ts';
import { openProject } from '../engine/project.ts';
import type { Order } from '../policy/order.ts';
import type { Command } from './command.ts';

/** A command that gives one order and prints the reply. */
export const orderCommand =
  (orderOf: (...args: (string | undefined)[]) => Order): Command =>
  async ({ args, io }) => {
    const order = orderOf(...args);
    io.out((await giveOrder(await openProject(io.cwd), order)).text);
    return EXIT.done;
  };
