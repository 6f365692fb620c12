// Real bubblewrap and real clients, in a network namespace that holds only the servers of network-world.js.
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { withClosedNetwork, withProxy } from '../../src/sandbox/network/closed.ts';
import { refusedIn } from '../../src/sandbox/network/refusals.ts';

const dir = mkdtempSync(join(tmpdir(), 'network-'));
const cert = join(dir, 'cert.pem');
const env = { PATH: process.env.PATH, HOME: dir, CURL_CA_BUNDLE: cert, GIT_SSL_CAINFO: cert, PIP_CERT: cert };
let world;

function put(path, text) {
  mkdirSync(dirname(join(dir, path)), { recursive: true });
  writeFileSync(join(dir, path), text);
}

beforeAll(async () => {
  put('hosts', '127.0.0.1 localhost home.test\n192.0.2.10 good.test bad.test a.wild.test wild.test\n');
  put('site/hello', 'hello');
  put(
    'site/pad',
    JSON.stringify({
      name: 'pad',
      'dist-tags': { latest: '1.2.3' },
      versions: { '1.2.3': { name: 'pad', version: '1.2.3' } },
    }),
  );
  put('site/simple/pad/index.html', '<!DOCTYPE html><a href="pad-1.2.3.tar.gz">pad-1.2.3.tar.gz</a>');
  const pom = (name, rest) =>
    `<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>${name}</artifactId><version>1</version><packaging>pom</packaging>${rest}</project>`;
  put('site/maven/g/parent/1/parent-1.pom', pom('parent', ''));
  put(
    'pom.xml',
    pom(
      'child',
      '<parent><groupId>g</groupId><artifactId>parent</artifactId><version>1</version><relativePath/></parent>',
    ),
  );
  put(
    'settings.xml',
    '<settings><mirrors><mirror><id>m</id><mirrorOf>*</mirrorOf><url>http://good.test/maven</url></mirror></mirrors></settings>',
  );
  const script = `
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem \
      -subj /CN=good.test -addext subjectAltName=DNS:good.test,DNS:behind.test 2>/dev/null
    git init -q site/repo; cd site/repo
    git -c user.name=t -c user.email=t@good.test commit -q --allow-empty -m first; git update-server-info
    ip link set lo up; ip address add 192.0.2.10/32 dev lo; mount --bind "$2/hosts" /etc/hosts
    exec "$0" "$1" "$2"`;
  const program = fileURLToPath(new URL('network-world.js', import.meta.url));
  const options = { cwd: dir, env: { ...env, PATH: `${env.PATH}:/usr/sbin:/sbin` }, extendEnv: false };
  world = execa('unshare', ['-rnm', 'sh', '-ec', script, process.execPath, program, dir], options);
  await Promise.race([once(world.stdout, 'data'), world]);
});

afterAll(async () => {
  world.stdin.end();
  await world;
  rmSync(dir, { recursive: true });
});

const inWorld = (argv, options = {}) =>
  execa('nsenter', ['-t', world.pid, '-U', '-n', '-m', '--preserve-credentials', `--wd=${dir}`, ...argv], {
    reject: false,
    extendEnv: false,
    detached: true,
    forceKillAfterDelay: false,
    ...options,
    env: { ...env, ...options.env },
  });

const confine = (inner, shared) => [
  ...'bwrap --unshare-user --unshare-pid --unshare-net --cap-drop ALL --ro-bind / / --dev /dev --proc /proc'.split(' '),
  ...['--bind', dir, dir, '--bind', shared, shared, '--setenv', 'SHARED', shared, '--chdir', dir, '--', ...inner],
];

const newLog = () => join(mkdtempSync(join(dir, 'run-')), 'refused');

function run(script, { hosts = ['good.test'], serves, refusedLog = newLog(), ...options } = {}) {
  const argv = Array.isArray(script) ? script : ['sh', '-c', script];
  return inWorld(withClosedNetwork({ hosts, serves, refusedLog }, argv, confine), options);
}

const node = (code) => [process.execPath, '-e', code];
async function firstLine(child) {
  const ended = child.then(({ stderr }) => Promise.reject(new Error(`It ended: ${stderr}`)));
  return String(await Promise.race([once(child.stdout, 'data'), ended])).trim();
}

describe.concurrent('the proxy', () => {
  test('lets listed hosts through, and names each other once', async () => {
    const refusedLog = newLog();
    const urls = `http://good.test https://good.test http://a.wild.test http://bad.test:8080
      https://bad.test https://bad.test http://wild.test http://good.test:8080 http://192.0.2.10`.replace('\n', '');
    const { stdout, stderr } = await run(`for url in ${urls}; do curl -sf $url/hello || printf no; echo; done`, {
      hosts: ['good.test', '*.wild.test', 'bad.test:8080'],
      refusedLog,
    });
    expect(stdout.split('\n').join(' ')).toBe('hello hello hello hello no no no no no');
    const refused = ['bad.test:443', 'wild.test:80', 'good.test:8080', '192.0.2.10:80'];
    expect(readFileSync(refusedLog, 'utf8')).toBe(`${refused.join('\n')}\n`);
    expect(stderr.split('\n')).toEqual(
      refused.map((host) => `Pitwall's sandbox refused ${host}: it is not in sandbox.network.`),
    );
  });

  test('explains a refusal in the status and the body, and is the only way out', async () => {
    const { stdout } = await run(
      `curl -si http://bad.test/; curl -si https://bad.test/; curl -s --noproxy '*' good.test; echo $?`,
    );
    expect(stdout).toMatch(/403 .*bad.test:80.*sandbox.network[\s\S]*\n\r\n.*bad.test:80.*sandbox.network/);
    expect(stdout).toMatch(/403 .*bad.test:443.*sandbox.network[\s\S]*\n7$/);
  });

  test("keeps the machine's loopback closed, by address and by a listed name", async () => {
    const refusedLog = newLog();
    const names = 'localhost 127.0.0.1 0.0.0.0 [::ffff:7f00:1] home.test';
    const script = `set -f; curl -s localhost:7000/hello; for name in ${names}; do curl -gsf --noproxy '' http://$name:7000/hello; done`;
    const { stdout, stderr } = await run(script, {
      hosts: ['localhost', 'home.test:7000', '[::ffff:7f00:1]:7000'],
      refusedLog,
    });
    expect(stdout).toBe('');
    expect(stderr).toContain('refused localhost:7000');
    expect(refusedIn(refusedLog)).toEqual(['localhost:7000', '127.0.0.1:7000', '0.0.0.0:7000']);
  });

  test('passes large bodies both ways, with the Host that it checked', async () => {
    const { stdout } = await run(
      `head -c 8000000 /dev/urandom >big
      for how in http://good.test/echo https://good.test/echo '-H Transfer-Encoding:chunked http://good.test/echo'
      do curl -s --data-binary @big $how | cmp - big && echo same; done
      curl -s --noproxy '' --request-target https://good.test/hello http://good.test; echo
      curl -s -H 'Host: bad.test' http://good.test/headers`,
      { env: { NODE_EXTRA_CA_CERTS: cert } },
    );
    expect(stdout).toMatch(/^same\nsame\nsame\nhello\n.*"host":"good.test"/);
  });

  test('outlasts broken clients and servers', async () => {
    put(
      'broken.cjs',
      `const { port } = new URL(process.env.http_proxy);
      for (const text of ['\\0\\0', 'CONNECT x HTTP/1.1\\r\\n\\r\\n', 'GET / HTTP/1.0\\r\\n\\r\\n', 'CONNECT good.test:443 HTTP/1.1\\r\\n\\r\\n',
        'POST http://good.test/echo HTTP/1.1\\r\\nHost: x\\r\\nContent-Length: 99\\r\\n\\r\\nab'])
        for (const ms of [0, 50]) {
          const socket = require('net').connect(port, '127.0.0.1').on('error', () => {});
          socket.write(text, () => setTimeout(() => socket.resetAndDestroy(), ms));
        }`,
    );
    const { stdout, stderr } = await run(
      `node broken.cjs
      for url in good.test/reset good.test/garbage good.test:81 gone.test; do curl -so /dev/null -w '%{http_code} ' $url; done
      curl -so /dev/null good.test/half || curl -s good.test/hello`,
      { hosts: ['good.test', 'good.test:81', 'gone.test'] },
    );
    expect({ stdout, stderr }).toEqual({ stdout: '502 502 502 502 hello', stderr: '' });
  });

  test("goes through the user's own proxy, whose password stays outside", async () => {
    const url = 'http://me:made%20up@127.0.0.1:3128';
    const script =
      'for url in https://behind.test http://behind.test http://good.test; do curl -s $url/hello; echo; done; env | grep -c made';
    const { stdout } = await run(script, {
      hosts: ['behind.test', 'good.test'],
      env: { HTTPS_PROXY: url, http_proxy: url, NO_PROXY: '.good.test' },
    });
    expect(stdout).toBe('hello\nupstream got http://behind.test/hello\nhello\n0');
  });

  test.each([
    ['npm', 'npm view pad version --registry https://good.test --cafile cert.pem --no-update-notifier', '1.2.3'],
    ['pip', 'python3 -m pip index versions pad -i https://good.test/simple --disable-pip-version-check', '1.2.3'],
    ['git', 'git clone -q https://good.test/repo/.git clone && git -C clone log', 'first'],
    ['mvn', 'mvn -B -s settings.xml -Dmaven.repo.local=m2 validate', 'BUILD SUCCESS'],
  ])('serves %s', async (tool, script, text) => {
    // The others are everywhere.
    if (tool === 'mvn' && (await execa('sh', ['-c', 'command -v mvn'], { reject: false })).failed) return;
    expect((await run(script, { all: true, env: { PYENV_ROOT: process.env.PYENV_ROOT } })).all).toContain(text);
  });

  test('runs on a loopback port where there is no namespace', async () => {
    const script = 'curl -s https://good.test/hello; curl -sf bad.test; exit 3';
    const refusedLog = newLog();
    const result = await inWorld(withProxy({ hosts: ['good.test'], refusedLog }, ['sh', '-c', script]));
    expect([result.stdout, result.exitCode, refusedIn(refusedLog)]).toEqual(['hello', 3, ['bad.test:80']]);
  });
});

describe.concurrent('loopback', () => {
  test('a listed port is reached by plain TCP', async () => {
    const client = `require('net').connect(5432, 'localhost').end(Buffer.alloc(3e6)).pipe(process.stdout)`;
    expect((await run(node(client), { hosts: ['localhost:5432'] })).stdout).toBe('3000000 bytes');
  });

  test("a service's port opens once it listens", async () => {
    const service = run(
      node(`console.log('started'); process.stdin.once('data', () =>
      require('http').createServer((_, response) => response.end('served')).listen(4100, '127.0.0.1'))`),
      { serves: 4100 },
    );
    const get = () => inWorld(['curl', '-s', '127.0.0.1:4100']);
    await firstLine(service);
    expect((await get()).exitCode).toBe(7);
    service.stdin.write('go');
    await expect.poll(async () => (await get()).stdout, { timeout: 20_000 }).toBe('served');
    expect((await run('curl -s localhost:4100', { hosts: ['localhost:4100'] })).stdout).toBe('served');
    service.kill();
    expect((await service).signal).toBe('SIGTERM');
    expect((await get()).exitCode).toBe(7);
  });

  test('a service fails if its port is taken on the machine', async () => {
    const { exitCode, stderr } = await run(node(`require('net').createServer().listen(7000)`), { serves: 7000 });
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining("cannot open the service's port 7000")]);
  });
});

describe.concurrent('the command', () => {
  test('has its own streams and status, though stdin stays open', async () => {
    const child = run('read line; echo $line; echo err >&2; grep flags /proc/self/fdinfo/0; exit 143');
    child.stdin.write('in\n');
    const { stdout, stderr, exitCode } = await child;
    // A stream left non-blocking would show 04002.
    expect({ stdout, stderr, exitCode }).toEqual({ stdout: 'in\nflags:\t02', stderr: 'err', exitCode: 143 });
    expect(await run(['no-such-program'])).toMatchObject({ exitCode: 127, stderr: 'no-such-program: not found' });
  });

  test.each([
    ['the proxy', 1],
    ['the whole group', -1],
  ])('gets one SIGTERM, and the network to clean up, when %s is signalled', async (_, sign) => {
    const child = run(
      node(`setInterval(() => {}, 1000);
      process.once('SIGTERM', () => setTimeout(() => {
        require('child_process').execSync('curl -s good.test/hello', { stdio: 'inherit' });
        process.exit(5);
      }, 600));
      console.log('started')`),
    );
    await firstLine(child);
    process.kill(sign * child.pid, 'SIGTERM');
    expect(await child).toMatchObject({ stdout: 'started\nhello', exitCode: 5 });
  });

  test('alone gets the variables for Node', async () => {
    put('preload.cjs', `console.log('loaded')`);
    const options = `--require "${dir}/preload.cjs"`;
    const code = `console.log(process.env.NODE_OPTIONS, process.env.NODE_ENV, Object.keys(process.env).filter((name) => /KEPT|NODE_PATH/.test(name)))`;
    const { stdout } = await run(node(code), { env: { NODE_OPTIONS: options, NODE_ENV: 'test' } });
    expect(stdout).toBe(`loaded\n${options} test []`);
  });

  test('leaves no folder of sockets, and nothing that it linked there is touched', async () => {
    put('kept/file', 'kept');
    const child = run(
      `echo $SHARED; read _; cd $SHARED; ln -sf ${dir}/kept/file proxy.sock; mkdir sub; ln -s ${dir}/kept sub/link`,
    );
    const shared = await firstLine(child);
    expect(statSync(shared).mode & 0o777).toBe(0o700);
    child.stdin.end('\n');
    expect((await child).exitCode).toBe(0);
    expect([existsSync(shared), existsSync(join(dir, 'kept/file'))]).toEqual([false, true]);
  });
});
