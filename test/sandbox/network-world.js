// A made-up internet, run in namespaces of its own by network.extended.js. Its argument is a folder that it serves.
import { existsSync, readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { join } from 'node:path';

const [dir] = process.argv.slice(2);
const REMOTE = '192.0.2.10';

function site(request, response) {
  const path = request.url.split('?')[0];
  if (path === '/echo') return request.pipe(response);
  if (path === '/headers') return response.end(JSON.stringify(request.headers));
  if (path === '/reset') return request.socket.resetAndDestroy();
  if (path === '/half') return response.write('half', () => request.socket.resetAndDestroy());
  if (path === '/garbage') return request.socket.end('\0\0\0');
  const file = join(dir, 'site', path.replace(/\/$/, '/index.html'));
  if (!existsSync(file)) return response.writeHead(404).end();
  response.setHeader('Content-Type', file.endsWith('.html') ? 'text/html' : 'application/octet-stream');
  response.end(readFileSync(file));
}

// The user's own proxy knows a name that the machine does not.
const login = `Basic ${Buffer.from('me:made up').toString('base64')}`;
const upstream = http
  .createServer(({ url, headers }, response) =>
    response.end(headers['proxy-authorization'] === login ? `upstream got ${url}` : 'no login'),
  )
  .on('connect', ({ headers }, client) => {
    client.on('error', () => {});
    if (headers['proxy-authorization'] !== login) return client.end('HTTP/1.1 407 Who?\r\n\r\n');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(net.connect(443, REMOTE).on('error', () => {})).pipe(client);
  });

// It answers only once the client has stopped sending.
const database = net.createServer({ allowHalfOpen: true }, async (socket) => {
  let bytes = 0;
  socket.on('error', () => {}).on('data', (data) => (bytes += data.length));
  socket.on('end', () => socket.end(`${bytes} bytes`));
});

const tls = { key: readFileSync(join(dir, 'key.pem')), cert: readFileSync(join(dir, 'cert.pem')) };
const servers = [
  [http.createServer(site), 80, REMOTE],
  [http.createServer(site), 8080, REMOTE],
  [https.createServer(tls, site), 443, REMOTE],
  [http.createServer(site), 7000, '127.0.0.1'],
  [database, 5432, '127.0.0.1'],
  [upstream, 3128, '127.0.0.1'],
];
await Promise.all(servers.map(([server, port, host]) => new Promise((done) => server.listen(port, host, done))));
console.log('ready');
process.stdin.resume().on('end', () => process.exit());
