// Makes docs/dashboard.svg from the real demo, at the moment when the Tester tries a step's second attempt.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Emulator } from '../test/components/emulator.js';
import { terminalSvg } from './terminal-svg.js';

const path = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
const MOMENT = /╭ S2 .*attempt 2[\s\S]*● Tester[\s\S]*All three are refused\./;

const env = { ...process.env, NO_COLOR: '' };
const screen = new Emulator([process.execPath, path('dist/pitwall.js'), 'demo'], { env, cols: 128, rows: 38 });
try {
  await screen.sees(MOMENT, 300_000);
  writeFileSync(path('docs/dashboard.svg'), terminalSvg(screen.terminal));
} finally {
  await screen.close();
}
