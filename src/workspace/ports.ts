import { once } from 'node:events';
import { createServer } from 'node:net';
import { digestOf } from '../base/digest.ts';
import { hasCode } from '../base/errors.ts';
import type { Lane } from '../lanes/lane.ts';

// Below the ports that systems give to outgoing connections, with room for 64 lanes.
const FIRST = 20_000;
const FOR_A_LANE = 192;
const ALL = 64 * FOR_A_LANE;

const turns = new Map<string, number>();

/**
 * A free port from the lane's own range, so that two lanes never race for one. They are taken in turn, since not every
 * server can listen again on a port that it has just closed.
 */
export async function takePort(lane: Lane): Promise<number> {
  const start = Number.parseInt(digestOf(lane.project.key).slice(0, 8), 16) + lane.number * FOR_A_LANE;
  for (let tries = 0; tries < FOR_A_LANE; tries++) {
    const turn = turns.get(lane.dir) ?? 0;
    turns.set(lane.dir, (turn + 1) % FOR_A_LANE);
    const port = FIRST + ((start + turn) % ALL);
    if ((await isFree(port, '127.0.0.1')) && (await isFree(port, '::1'))) return port;
  }
  throw new Error(`All ${FOR_A_LANE} ports of lane ${lane.number} are in use, so no service can start.`);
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
