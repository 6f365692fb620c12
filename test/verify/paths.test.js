import { expect, test } from 'vitest';
import { blastRadius } from '../../src/verify/measure.ts';
import { matcherOf } from '../../src/verify/paths.ts';

const exists = (path) => ['app', 'app/[slug]', 'app/(shop)'].includes(path);

test.each([
  ['src/price.ts', 'src/price.ts', 'src/price.tsx'],
  ['src', 'src/a/.b', 'src2/a'],
  ['./src/', 'src/a', 'lib/src/a'],
  ['src/*.{ts,js}', 'src/a.js', 'src/a/b.js'],
  ['packages/*/src', 'packages/a/src/b/c', 'packages/a/b'],
  ['app/[slug]/', 'app/[slug]/page.tsx', 'app/s/page.tsx'],
  ['app/(shop)/**/*.tsx', 'app/(shop)/a/page.tsx', 'app/shop/a/page.tsx'],
  ['lib/[ab].ts', 'lib/a.ts', 'lib/c.ts'],
  ['!src', '!src/a', 'lib/a'],
  ['.', 'a/b', '../other/a'],
  ['**/test/**', 'a/test/b', '../other/test/a'],
  ['caf\u00e9', 'cafe\u0301/a', 'cafe/a'],
])('the target %s takes %s and not %s', (target, inside, outside) => {
  expect([inside, outside].map(matcherOf([target], exists))).toEqual([true, false]);
});

test.each([
  ['src/auth/index.ts', 'security'],
  ['src/useAuth.ts', 'security'],
  ['src/OAuth2Client.java', 'security'],
  ['.env.production', 'secrets'],
  ['src/APIClient.ts', 'api'],
  ['db/migrations/001_users.py', 'schema'],
  ['.github/workflows/test.yml', 'deployment'],
  ['Dockerfile', 'deployment'],
  ['web/package.json', 'dependencies'],
  ['requirements-dev.txt', 'dependencies'],
  ['src/authors.ts', undefined],
  ['src/capital.ts', undefined],
  ['src/secretary.ts', undefined],
  ['src/city.ts', undefined],
])('the blast radius of %s is %s', (path, kind) => {
  expect(blastRadius([path])).toEqual(kind ? [{ kind, path }] : []);
});
