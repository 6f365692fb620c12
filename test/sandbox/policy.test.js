import { mkdirSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { installPaths } from '../../src/sandbox/home.ts';
import { planMounts } from '../../src/sandbox/policy.ts';
import { withoutLogins } from '../../src/sandbox/registry-logins.ts';
import { linkedHome, seatbeltProfile } from '../../src/sandbox/seatbelt.ts';
import { scratch } from '../harness/runs.js';

function machine() {
  const top = scratch();
  const at = (path) => join(top, path);
  for (const path of ['home/.cargo/bin', 'home/shop/.git/objects', 'home/lane', 'disk/nvm', 'cache'])
    mkdirSync(at(path), { recursive: true });
  symlinkSync(at('disk/nvm'), at('home/.nvm'));
  vi.stubEnv('HOME', at('home'));
  onTestFinished(() => vi.unstubAllEnvs());
  const mounts = planMounts({
    hidden: [at('home'), at('home/shop')],
    sealed: [at('home/shop')],
    read: ['home/.cargo/bin', 'home/.nvm', 'home/shop/.git/objects', 'home/missing', 'disk'].map(at),
    write: [at('home/lane')],
    standIns: [{ path: at('home/.npm'), from: at('cache'), writable: true }],
  });
  return { top, at, mounts };
}

test('a policy comes to the rules that change something, outermost first', () => {
  const { top, mounts } = machine();
  expect(mounts.map(({ path, mode }) => `${mode} ${path.slice(top.length + 1)}`)).toEqual([
    'hidden home',
    'sealed home/shop',
    'write home/.npm',
    'read home/.nvm',
    'write home/lane',
    'read home/.cargo/bin',
    'read home/shop/.git/objects',
  ]);
});

test('for Seatbelt, a rule comes after the one that it overrides, and a home of links has the stand-ins', () => {
  const { top, at, mounts } = machine();
  const profile = seatbeltProfile(mounts, true);
  const places = [
    `(deny file-read* file-write* (subpath "${at('home')}"))`,
    `(allow file-read* (subpath "${at('home/.cargo/bin')}"))`,
  ].map((rule) => profile.indexOf(rule));
  expect(places[0]).toBeGreaterThan(0);
  expect(places[1]).toBeGreaterThan(places[0]);
  expect(profile).toContain('(deny network-outbound (remote ip))');
  expect(readlinkSync(join(linkedHome(mounts, top), '.npm'))).toBe(at('cache'));
});

test.for([
  ['registry=https://m.invalid/\n//m.invalid/:_authToken=SECRET\n_auth = SECRET', 'https://m.invalid/'],
  ['[global]\nindex-url = https://me:SECRET@m.invalid/simple', 'https://m.invalid/simple'],
  [
    '<settings><servers><server>\n<password>SECRET</password></server></servers>\n<url>https://m.invalid</url></settings>',
    'https://m.invalid',
  ],
  ['[registries.own]\nindex = "sparse+https://m.invalid/"\ntoken = "SECRET"', 'sparse+https://m.invalid/'],
  ['npmRegistryServer: "https://m.invalid"\nnpmAuthIdent: "me:SECRET"', 'https://m.invalid'],
  ['npmRegistryServer: "https://m.invalid"\nnpmAuthToken:\n  SECRET\n', 'https://m.invalid'],
  ['repoUrl=https://m.invalid\nrepoPass=SECRET\nsigning.pwd=SECRET', 'https://m.invalid'],
  ['channels:\n  - https://m.invalid/t/SECRET-0123456789ab/own', 'https://m.invalid/own'],
  ['{\n"github-oauth": { "m.invalid": "SECRET" },\n"url": "https://m.invalid"\n}', '"github-oauth": {}'],
  [
    '[alias]\nkeygen = [\n"run"]\nindex = "ssh://git@m.invalid"\ntoken = "SECRET"',
    'keygen = [\n"run"]\nindex = "ssh://git@m.invalid"',
  ],
  ['BUNDLE_MIRROR__ALL: "https://m.invalid"\nBUNDLE_M__INVALID: "me:SECRET"', 'https://m.invalid'],
])('a gate gets the mirror in %j and not the login', ([text, mirror]) => {
  expect(withoutLogins(text)).toContain(mirror);
  expect(withoutLogins(text)).not.toContain('SECRET');
});

test('a program comes with its install and each link to it, and with no project that it happens to lie in', () => {
  const { at } = machine();
  for (const path of ['tool-1/bin', 'tool-1/lib', 'app/bin', 'app/lib', 'app/.git'])
    mkdirSync(at(path), { recursive: true });
  for (const path of ['tool-1/bin/tool', 'app/bin/rails']) writeFileSync(at(path), '');
  symlinkSync(at('tool-1'), at('current'));
  symlinkSync(at('current/bin/tool'), at('tool'));
  expect(installPaths(at('tool'))).toEqual(expect.arrayContaining([at('current'), at('tool-1')]));
  expect(installPaths(at('app/bin/rails'))).toContain(at('app/lib'));
  expect(installPaths(at('app/bin/rails'))).not.toContain(at('app'));
});
