// What the stories about gates have in common.
import { card, makeProject } from '../support/project.js';

export const NODE_TEST = 'node --test test/sum.test.js';

/** A test file in which each of these expressions is a test, named after it. `sum` is the project's code. */
export const testsOf = (...expressions) =>
  [
    "const { test } = require('node:test'), assert = require('node:assert'), sum = require('../src/sum.js');",
    ...expressions.map((expression) => `test(${JSON.stringify(expression)}, () => assert.ok(${expression}));`),
  ].join('\n');

export const SUM = {
  'src/sum.js': 'module.exports = (a, b) => a + b;\n',
  'test/sum.test.js': testsOf('sum(1, 2) === 3'),
};

/** One step that may change `src`, and that has one attempt. */
export const oneTry = ({ gates = [], profile = 'standard', targets = ['src'], config, ...rest }) =>
  makeProject({
    cards: [card('S1', { fields: { Profile: profile }, targets, gates: gates.map((gate) => `\`${gate}\``) })],
    config: { limits: { attempts: 1 }, ...config },
    ...rest,
  });

export const toldTo = (project, role) =>
  project.calls
    .filter((call) => call.role === role)
    .map(({ assignment }) => assignment)
    .join('\n');

/** Notes in `$SANDBOX/runs` which kind of lane a command runs in. */
export const noting = (name) => `echo ${name} $(basename "$(dirname "$PITWALL_LANE")") >> $SANDBOX/runs`;
