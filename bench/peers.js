// Pitwall beside ralph-tui and ralphy, on one stub agent, with no network but loopback. Arguments pick some of the races.
import { cpus, loadavg } from 'node:os';
import { dirname } from 'node:path';
import { installOutside, runIsolated } from '../scripts/outside.js';
import { pitwall, ralphTui, ralphy } from './contenders.js';
import { RACES } from './races.js';

const PINS = { 'ralph-tui': { 'ralph-tui': '0.11.0', bun: '1.5.0' }, ralphy: { 'ralphy-cli': '4.7.2' } };
const picked = process.argv.slice(2);

if (process.env.PEERS) await race(JSON.parse(process.env.PEERS));
else {
  const folders = [];
  for (const [name, packages] of Object.entries(PINS)) folders.push(await installOutside(name, packages));
  const env = { PATH: process.env.PATH, PEERS: JSON.stringify(folders) };
  process.exitCode = await runIsolated([process.execPath, import.meta.filename, ...picked], {
    cwd: dirname(import.meta.dirname),
    env,
  });
}

async function race([tuiModules, ralphyModules]) {
  const field = { pitwall, tui: ralphTui(tuiModules), ralphy: ralphy(ralphyModules) };
  const figure = (value, unit) => (value === undefined ? '' : `${value.toFixed(value < 10 ? 1 : 0)} ${unit}`);
  /** `limit` is for the ratio to `against`, or for the figure itself if there is nothing to hold it against. */
  const row = (what, unit, { own, tui, ralphy: floor, against, named = '', limit }) => {
    const judged = against === undefined ? own : own / against;
    const [ratio, target] =
      against === undefined ? ['', figure(limit, unit)] : [`${judged.toFixed(2)}× ${named}`, `${limit}×`];
    const cells = [what, ...[own, tui, floor].map((value) => figure(value, unit)), ratio.trim(), `under ${target}`];
    console.log(`| ${cells.join(' | ')} | ${judged < limit ? 'met' : '**missed**'} |`);
  };
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}\n`);
  console.log('| Measure | Pitwall | ralph-tui | ralphy | Ratio | Target | |\n|---|---|---|---|---|---|---|');
  for (const [name, run] of Object.entries(RACES))
    if (picked.length === 0 || picked.includes(name)) await run(field, row);
  console.log(`\nLoad at the end: ${loadavg()[0].toFixed(1)}`);
  process.exit();
}
