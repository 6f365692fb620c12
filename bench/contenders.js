// How Pitwall and each peer is given the same plan, started, and known to be ready.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { card } from './project.js';

const numbers = (count) => Array.from({ length: count }, (_, at) => at + 1);
const title = (number) => `Build part ${number} of the shop`;

export const pitwall = {
  name: 'Pitwall',
  program: [process.execPath, fileURLToPath(new URL('../dist/pitwall.js', import.meta.url))],
  trust: ['trust', '--yes'],
  files: (steps) => ({
    '.pitwall/config.yaml': 'version: 1\nmodels: { main: { primary: { harness: claude } } }\n',
    '.pitwall/STEPS.md': numbers(steps)
      .map((number) => card(number, { gate: false }))
      .join('\n'),
  }),
  args: [],
  ready: 'q quit',
  startKey: 's',
};

export const ralphTui = (modules) => ({
  name: 'ralph-tui',
  modules,
  program: [join(modules, '.bin/ralph-tui')],
  path: join(modules, '.bin'),
  files: (steps) => ({
    '.ralph-tui/config.toml': 'configVersion = "2.1"\nagent = "claude"\ntracker = "json"\nmaxIterations = 0\n',
    'prd.json': JSON.stringify({
      name: 'Shop',
      branchName: 'main',
      userStories: numbers(steps).map((number) => ({
        id: `S${number}`,
        title: title(number),
        description: `Part ${number} works with the parts before it.`,
        acceptanceCriteria: ['Write it.', 'Test it.', 'It is no larger than it must be.'],
        priority: 1,
        passes: false,
      })),
    }),
  }),
  args: ['run', '--prd', 'prd.json', '--no-setup', '--delay', '0'],
  ready: 'Build part 1 ',
  startKey: 's',
});

export const ralphy = (modules) => ({
  name: 'ralphy',
  modules,
  program: [join(modules, '.bin/ralphy')],
  files: (steps) => ({
    'PRD.md': numbers(steps)
      .map((number) => `- [ ] ${title(number)}\n`)
      .join(''),
  }),
  args: ['--prd', 'PRD.md'],
});
