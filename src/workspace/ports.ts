import { once } from 'node:events';
import { createServer } from 'node:net';
import { digestOf } from '../base/digest.ts';
import { hasCode } from '../base/errors.ts';
import type { Project } from '../base/project.ts';

// Below the ports that systems give to outgoing connections.
const FIRST = 20_000;
const ALL = 12_288;

let taken = 0;

/**
 * A free port. They are taken in turn, so that two lanes never race for one, and since not every server can listen
 * again on a port that it has just closed. Each project starts at a place of its own.
 */
export async function takePort({ key }: Project): Promise<number> {
  const start = Number.parseInt(digestOf(key).slice(0, 8), 16);
  for (let tries = 0; tries < ALL; tries++) {
    const port = FIRST + ((start + taken++) % ALL);
    if ((await isFree(port, '127.0.0.1')) && (await isFree(port, '::1'))) return port;
  }
  throw new Error(`All ports from ${FIRST} to ${FIRST + ALL - 1} are in use, so no service can start.`);
}

async function isFree(port: number, host: string): Promise<boolean> {
  const server = createServer();
  try {
    await once(server.listen(port, host), 'listening');
    await once(server.close(), 'close');
    return true;
  } catch (error) {
    // Any other fault is a machine without IPv6.
    return !hasCode(error, 'EADDRINUSE', 'EACCES');
  }
}
