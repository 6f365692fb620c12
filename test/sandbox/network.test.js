import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseHost } from '../../src/config/access.ts';
import { refusedIn } from '../../src/sandbox/network/refusals.ts';
import { hostOfUrl, registryHosts } from '../../src/sandbox/network/registries.ts';
import { isListed, loopbackPorts, parseHostPort } from '../../src/sandbox/network/rules.ts';
import { upstreamFor } from '../../src/sandbox/network/upstream.ts';

function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), 'network-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

test.each([
  ['Example.COM.', 'example.com'],
  ['*.example.com:08443', '*.example.com:8443'],
  ['localhost:5432', 'localhost:5432'],
  ['10.0.0.5', '10.0.0.5'],
  ['[0:0::1]:80', '[::1]:80'],
  ['bücher.test', 'xn--bcher-kva.test'],
])('%s is the host %s', (text, host) => expect(parseHost(text)).toBe(host));

test('anything else is malformed', () => {
  const texts = [
    '',
    ' a.test',
    'a.test\n',
    ...'* *. a.*.test *a.test https://a.test a.test/x me@a.test a..test -a.test a.test: a.test:0 a.test:65536 ::1 [1] 8080 010.0.0.1 1.2.3.256 *.10.0.0.5'.split(
      ' ',
    ),
  ];
  expect(texts.filter(parseHost)).toEqual([]);
});

test('an entry allows its port, or else 80 and 443, and a wildcard only what is below it', () => {
  const allows = (asked) => isListed(['a.test', '*.b.test', 'c.test:8443'], parseHostPort(asked));
  expect(['A.test.:443', 'a.test:80', 'x.y.b.test:443', 'c.test:8443'].every(allows)).toBe(true);
  expect(['a.test:22', 'x.a.test:443', 'b.test:443', 'xb.test:443', 'c.test:443'].filter(allows)).toEqual([]);
  expect(['a.test', '*.b.test:443'].filter(parseHostPort)).toEqual([]);
});

test("loopback opens port by port, apart from a service's own", () => {
  const hosts = ['localhost', '127.0.0.1:1', '[::1]:1', 'localhost:2', 'a.test:3', '127.0.0.1.test:4'];
  expect([...loopbackPorts({ hosts, serves: 2 })]).toEqual([[1, ['127.0.0.1', '::1']]]);
});

test('a URL gives its host, with the port that must be listed', () => {
  const urls = [
    'https://me:pw@A.test:443/x',
    'http://a.test:81',
    'http://localhost/',
    'http://[::1]:9',
    'file:///x',
    'off',
  ];
  expect(urls.map(hostOfUrl)).toEqual(['a.test', 'a.test:81', 'localhost:80', '[::1]:9', undefined, undefined]);
});

test("the user's own proxy is used, apart from its exceptions", () => {
  const env = { HTTPS_PROXY: 'proxy.test:3128', no_proxy: '.in.test, b.test:81,192.0.2.0/24' };
  const way = (asked, scheme = 'https') => upstreamFor(parseHostPort(asked), scheme, env)?.host;
  expect(['a.test:443', 'b.test:443', 'begin.test:443'].map((asked) => way(asked))).toEqual(
    Array(3).fill('proxy.test:3128'),
  );
  expect(['x.in.test:443', 'b.test:81', '192.0.2.9:443'].filter((asked) => way(asked))).toEqual([]);
  expect(way('a.test:80', 'http')).toBeUndefined();
  expect(() => upstreamFor(parseHostPort('a.test:443'), 'https', { ALL_PROXY: 'socks5://p.test' })).toThrow(
    'no http or https',
  );
});

test('the log of refusals gives each host once, and nothing else', () => {
  const folder = folderWith({ log: 'a.test:443\nnot a host\na.test:443\nb.test:80\n' });
  expect(refusedIn(join(folder, 'log'))).toEqual(['a.test:443', 'b.test:80']);
  expect(refusedIn(join(folder, 'none'))).toEqual([]);
});

test("the registries are the usual ones and the user's own", () => {
  const home = folderWith({
    '.npmrc': `; registry=https://no.test\nregistry=https://npm.test/\n@a:registry=https://\${SCOPED}/\nproxy=http://no.test`,
    '.config/pip/pip.conf':
      '[global]\nextra-index-url =\n  https://pip1.test\n  https://pip2.test\nproxy = http://no.test',
    '.config/uv/uv.toml': 'publish-url = "https://no.test"\n[[index]]\nurl = "https://uv.test/simple"',
    '.cargo/config.toml': '[source.m]\nregistry = "sparse+https://cargo.test/" # was https://no.test',
    '.m2/settings.xml':
      '<settings xmlns="http://no.test"><!-- <url>http://no.test</url> --><url>\nhttps://mvn.test:8443/m</url>',
    '.gemrc/is-a-folder': '',
  });
  onTestFinished(() => vi.unstubAllEnvs());
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  const env = {
    HOME: home,
    SCOPED: 'scoped.test',
    GOPROXY: 'https://go1.test|https://go2.test,direct',
    PIP_INDEX_URL: 'http://me:pw@[::1]:3141/x',
    OTHER: 'https://no.test',
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const hosts = registryHosts();
  expect(hosts).toEqual(expect.arrayContaining(['registry.npmjs.org', 'files.pythonhosted.org', '[::1]:3141']));
  expect(
    hosts
      .filter((host) => host.includes('.test'))
      .sort()
      .join(' '),
  ).toBe('cargo.test go1.test go2.test mvn.test:8443 npm.test pip1.test pip2.test scoped.test uv.test');
  expect(hosts.map(parseHost)).toEqual(hosts);
});
