// Makes docs/dashboard.svg from the real demo, at the moment when the Tester tries a step's second attempt.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Emulator } from '../test/components/emulator.js';
import { terminalSvg } from './terminal-svg.js';

const path = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
const START = [
  ['What do you want to build?', 'enter'],
  ['Needs you · Architect asks', '!', 'enter', 'enter'],
  ['A plan is proposed', '!', 'enter'],
  ['Press s to start', 's'],
];
const MOMENT = /╭ S2 .*attempt 2[\s\S]*● Tester[\s\S]*All three are refused\./;

const env = { ...process.env, NO_COLOR: '' };
const screen = new Emulator([process.execPath, path('dist/pitwall.js'), 'demo'], { env, cols: 128, rows: 38 });
try {
  for (const [shown, ...keys] of START) {
    await screen.sees(shown);
    screen.press(...keys);
  }
  await screen.sees(MOMENT, 300_000);
  writeFileSync(path('docs/dashboard.svg'), terminalSvg(screen.terminal));
} finally {
  await screen.close();
}
