import { setTimeout as sleep } from 'node:timers/promises';

// xdg-open may stay for as long as the browser does.
const FAILS_WITHIN_MS = 1500;

/** Says whether the system's opener took the page. */
export async function openPage(path: string): Promise<boolean> {
  const { launch } = await import('../exec/launch.ts');
  const argv = [process.platform === 'darwin' ? 'open' : 'xdg-open', path];
  const opener = launch({ argv, detached: true }, { stdio: 'ignore' });
  const waiting = new AbortController();
  opener.unref();
  return Promise.race([
    opener.then(({ failed }) => !failed),
    sleep(FAILS_WITHIN_MS, true, { signal: waiting.signal }),
  ]).finally(() => waiting.abort());
}
