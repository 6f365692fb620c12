import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

// xdg-open may stay for as long as the browser does.
const FAILS_WITHIN_MS = 1500;

/** Says whether the system's opener took the page. */
export async function openPage(path: string): Promise<boolean> {
  const opener = spawn(process.platform === 'darwin' ? 'open' : 'xdg-open', [path], {
    detached: true,
    stdio: 'ignore',
  });
  const waiting = new AbortController();
  opener.unref();
  return Promise.race([
    once(opener, 'exit').then(
      ([code]) => code === 0,
      () => false,
    ),
    sleep(FAILS_WITHIN_MS, true, { signal: waiting.signal }),
  ]).finally(() => waiting.abort());
}
