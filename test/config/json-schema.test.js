import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { readTemplate, shippedSchema } from '../../src/base/package.ts';
import { blocksIn, SETTINGS_EXAMPLES, textOf } from '../docs/pages.js';
import { settingsWith } from './support.js';

const ajv = new Ajv({ strict: true });
for (const name of ['config', 'user-config', 'profiles']) ajv.addSchema(JSON.parse(shippedSchema(name)), name);
const faultsOf = (name, text) => (ajv.validate(name, parse(text)) ? undefined : ajv.errorsText());

test.each(SETTINGS_EXAMPLES)('an editor accepts the settings at $at', ({ text }) => {
  expect(faultsOf('user-config', text)).toBeUndefined();
});

test("an editor accepts the template's examples, the shipped profiles and the manual's", () => {
  expect(faultsOf('config', readTemplate('config.yaml').replace(/^# (?=\w+:| {2})/gm, ''))).toBeUndefined();
  for (const text of [textOf('roles/profiles.yaml'), blocksIn('yaml', ['docs/roles.md'])[0].text])
    expect(faultsOf('profiles', text)).toBeUndefined();
});

test.each([
  '',
  'gates:',
  'gates: true',
  'graph: off',
  'setup: null',
  'x-mine: { any: [thing] }',
  'services: { web: npm start, x-note: [1] }',
  'limits: { worker: 1h 30min, idle: }',
  'budgets: { run: { cost: $2.50, tokens: 1_500k } }',
  'models: { main: { primary: { harness: codex, model: 5.5 } } }',
])('an editor accepts %j, as Pitwall does', (project) => {
  expect(faultsOf('config', project)).toBeUndefined();
  expect(settingsWith({ project }).load).not.toThrow();
});

test.each([
  'gate: npm test',
  'gates: [{ command: npm test, exclusiv: true }]',
  'gates: [{ exclusive: true }]',
  'lanes: 0',
  'lanes: many',
  'graph: maybe',
  'version: 2',
  'limits: { idle: 20 }',
  'limits: { idle: 20 parsecs }',
  'budgets: { step: { tokens: lots } }',
  'conversation: { warn: 0.23 }',
  'models: { coder: { primary: claude } }',
  'models: { coder: { primary: { model: opus } } }',
  'models: { coder: { harness: claude } }',
  'services: { web: { ready: "true" } }',
  'conventions: [{ neverRun: pip }]',
  'notify: say',
])('an editor marks %j, which Pitwall refuses', (project) => {
  expect(faultsOf('config', project)).toBeDefined();
  expect(settingsWith({ project }).load).toThrow(/config\.yaml:1: /);
});

test('an editor marks a slip in a profile', () => {
  expect(faultsOf('profiles', 'solo: [{ role: coder, repair: true }]')).toContain('additional properties');
});

test('the defaults that are shown are the defaults', () => {
  const defaultsOf = ({ default: usual, anyOf = [] }) => {
    const inner = Object.entries(anyOf[0]?.properties ?? {}).map(([key, form]) => [key, defaultsOf(form)]);
    return usual ?? (inner.length > 0 ? Object.fromEntries(inner) : undefined);
  };
  const shown = defaultsOf(JSON.parse(shippedSchema('config')));
  expect(shown).toMatchObject({ lanes: 1, limits: { worker: '4h' } });
  expect(settingsWith({ project: stringify(shown) }).load()).toEqual(settingsWith({}).load());
});
