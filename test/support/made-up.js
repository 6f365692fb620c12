// Made-up secrets, put together at run time so that no scanner finds one in this repository.
import { createHash } from 'node:crypto';

export const random = (seed, length = 32) =>
  createHash('shake256', { outputLength: 2 * length })
    .update(seed)
    .digest('base64')
    .replace(/\W/g, '')
    .slice(0, length - 1)
    .concat('7');

export const githubToken = (seed) => ['ghp', random(seed, 36)].join('_');

export const urlWith = (password, host = 'db.invalid') => ['postgres://app', `${password}@${host}/shop`].join(':');

export const privateKey = (seed) =>
  [
    `-----BEGIN ${'PRIVATE'} KEY-----`,
    random(seed, 64),
    random(`${seed} 2`, 64),
    `-----END ${'PRIVATE'} KEY-----`,
  ].join('\n');
