// What the stories about the sandbox have in common.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** A server of the test's own, on a socket's path or a port of loopback. It answers anything as HTTP. */
export async function serving(path) {
  const server = createServer((socket) =>
    socket
      .on('error', () => {})
      .resume()
      .end('HTTP/1.0 200 OK\r\n\r\nserved'),
  );
  await once(path ? server.listen(path) : server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return server.address().port;
}

/** A command that fails, as a client does, unless something answers there. */
export const connecting = (to) =>
  `'${process.execPath}' -e "net.connect(isNaN(process.argv[1]) ? process.argv[1] : { host: '127.0.0.1', port: process.argv[1] }).on('data', () => process.exit()).on('close', () => process.exit(1))" ${to}`;

/** Notes in `$SANDBOX/tried` whether each of these commands worked. */
export const trying = (who, commands) =>
  Object.entries(commands)
    .map(([name, command]) => `if (${command}) >/dev/null 2>&1; then echo "${who} ${name}"; fi >> $SANDBOX/tried`)
    .join('\n');

export const workedFor = (project, who) => [
  ...new Set(project.noted('tried').flatMap((line) => (line.startsWith(`${who} `) ? line.slice(who.length + 1) : []))),
];
