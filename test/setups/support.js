import { join } from 'node:path';
import { processIdentity } from '../../src/exec/processes.ts';
import { slot } from '../support/project.js';

export const UV_ONLY = { rule: 'Use uv for packages.', neverRun: ['pip'], neverAdd: ['**/requirements*.txt'] };

/** The settings for a Coder whose harness reports these commands. */
export const coderThatRuns = (...commands) => ({
  user: { harnesses: { agent: { acp: [process.execPath, join(import.meta.dirname, 'shell-agent.js'), ...commands] } } },
  models: { main: { primary: slot() }, coder: { primary: { harness: 'agent' } } },
});

/** Serves src/page.txt as it was at the start, refuses to start on a broken one, and notes its PID and port. */
export const SERVER = `
const fs = require('node:fs');
const page = fs.readFileSync('src/page.txt', 'utf8');
fs.appendFileSync(process.env.SANDBOX + '/served', process.pid + ' ' + process.env.PORT + '\\n');
if (page.includes('broken')) throw new Error('The page is broken');
require('node:http').createServer((request, response) => response.end(page)).listen(process.env.PORT, '127.0.0.1');
`;

export const SITE = {
  'server.cjs': SERVER,
  'get.mjs': 'process.stdout.write(await (await fetch(process.env.SITE_URL)).text());\n',
  'src/page.txt': 'old\n',
};

export const WEB = { command: 'node server.cjs', env: { SITE_URL: 'http://127.0.0.1:$PORT/' } };

export const liveServers = (project) =>
  project.noted('served').filter((line) => processIdentity(Number.parseInt(line, 10)));
