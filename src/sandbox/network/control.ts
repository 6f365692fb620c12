// How the proxy and the bridge talk. The proxy listens on every socket before the sandbox starts, and opens no path
// in the folder afterwards: the command could have put a link there.

import { writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { orUndefined } from '../../base/errors.ts';

/** Each number is a port of the machine's loopback. */
export const socketIn = (shared: string, name: 'control' | 'proxy' | 'served' | number): { path: string } => ({
  path: join(shared, `${name}.sock`),
});

/** A client waits for the service, or the command is to get a signal. */
type ToBridge = 'client' | NodeJS.Signals;

/** Whether the service listens, or how the command ended. */
type ToProxy = 'up' | 'down' | number | NodeJS.Signals;

const MAX_LINE_LENGTH = 32;

export function tell(control: Socket, message: ToBridge | ToProxy): void {
  control.write(`${message}\n`);
}

export function onMessage(control: Socket, handle: (message: string) => void): void {
  let rest = '';
  control.setEncoding('latin1').on('data', (text: string) => {
    const lines = (rest + text).split('\n');
    rest = lines.pop()?.slice(0, MAX_LINE_LENGTH) ?? '';
    for (const line of lines) handle(line);
  });
  control.once('end', () => control.destroy());
}

/** Writes a line to the stderr that the command shares, if anybody still reads it. */
export const tellStderr = (line: string): void => void orUndefined(() => writeSync(2, `${line}\n`));
