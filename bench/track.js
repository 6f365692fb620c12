// A throwaway repository and an empty home, in which one contender runs on the stub agent.
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { Emulator } from '../test/components/emulator.js';
import { processesOf } from './measure.js';
import { makeSandbox } from './sandbox.js';

export async function onTrack(contender, { steps, mode = 'quick', files = 0 }, use) {
  const PATH = [import.meta.dirname, contender.path, process.env.PATH].filter(Boolean).join(delimiter);
  const { home, options, write, remove, run } = makeSandbox(PATH);
  write('mode', `${mode}\n`);
  write('times', '');
  write('shop/src/index.ts', '');
  for (const [path, text] of Object.entries(contender.files(steps))) write(`shop/${path}`, text);
  for (let at = 0; at < files; at++) write(`shop/lib/${at % 50}/${at % 1000}/file-${at}.ts`, `export default ${at};\n`);
  await run('sh', ['-c', 'git init -q && git add -A && git -c gc.auto=0 commit -qm Start && git gc -q']);
  if (contender.trust) await run(contender.program[0], [...contender.program.slice(1), ...contender.trust]);

  const screens = [];
  const times = () =>
    readFileSync(join(home, 'times'), 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => line.split(' '))
      .map(([what, role, at]) => ({ what, role, ms: Number(at) / 1e6 }));
  const open = () => {
    screens.push(new Emulator([...contender.program, ...contender.args], { ...options, record: false }));
    return screens.at(-1);
  };
  const track = {
    home,
    run,
    open,
    times,
    command: (...args) => run(contender.program[0], [...contender.program.slice(1), ...args]),
    async start() {
      const screen = open();
      if (contender.ready) await screen.sees(contender.ready);
      // ralph-tui draws before it listens.
      while (times().length === 0) {
        if (contender.startKey) screen.press(contender.startKey);
        await Promise.race([sleep(3000), track.until((seen) => seen.length > 0)]);
      }
      return screen;
    },
    /** Ends what was started here, which is known by this home in its environment. */
    async clear() {
      for (const screen of screens.splice(0)) await Promise.race([screen.close(), sleep(2000)]);
      for (let left = processesOf(home); left.length > 0; left = processesOf(home))
        await execa('kill', ['-KILL', ...left], { reject: false });
      // ralph-tui would ask about the session that was cut off.
      await run('git', ['clean', '-fdxq']);
    },
    async until(holds) {
      while (!holds(times())) {
        if (screens.at(-1)?.exit) throw new Error(`${contender.name} ended early:\n${screens.at(-1).text}`);
        await sleep(250);
      }
    },
  };
  try {
    return await use(track);
  } finally {
    await track.clear();
    remove();
  }
}
