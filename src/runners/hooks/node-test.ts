/**
 * Preloaded into each Node process of the gate. It listens to the root test's events, because a `--test-reporter` in
 * NODE_OPTIONS would replace the default output, clash with the user's own, and reach the processes that tests start.
 */
export const NODE_TEST_HOOK = String.raw`'use strict';
const isRunner = process.execArgv.includes('--test') && !process.env.NODE_TEST_CONTEXT;
const option = process.env.PITWALL_NODE_TEST;
try {
  if (option && (isRunner || process.env.NODE_TEST_CONTEXT)) watch();
} catch {}

function watch() {
  const { appendFileSync } = require('node:fs');
  const { join, resolve } = require('node:path');
  const { stringify } = JSON;
  const cwd = process.cwd();
  const file = join(__dirname, '..', (isRunner ? 'node-' : 'cut-') + process.hrtime.bigint() + '-' + process.pid + '.events');
  const write = (...event) => {
    try {
      appendFileSync(file, stringify(event) + '\n');
    } catch {}
  };
  const isolates = isRunner && !/isolation[= ]none/.test(process.execArgv.join(' ') + process.env.NODE_OPTIONS);
  if (!isolates) {
    // The tests, and what they start, see the user's own environment.
    delete process.env.PITWALL_NODE_TEST;
    const rest = (process.env.NODE_OPTIONS || '').replace(' ' + option, '').replace(option, '');
    if (rest) process.env.NODE_OPTIONS = rest;
    else delete process.env.NODE_OPTIONS;
  }

  let began = false;
  let ended = false;
  const hook = require('node:async_hooks').createHook({
    init(_id, type, _trigger, root) {
      if (type !== 'Test') return;
      hook.disable();
      Promise.resolve().then(() => typeof root.reporter?.on === 'function' && listen(root.reporter));
    },
  });
  hook.enable();

  if (!isRunner) {
    process.once('beforeExit', () => (ended ||= !began));
    process.once('exit', (code) => {
      // The runner takes a file that exits with 0 before its first test for one that passed.
      if (!began && !ended && code === 0 && process.moduleLoadList.includes('NativeModule test')) write('began');
    });
  }

  function listen(events) {
    began = true;
    write('began');
    events.on('test:diagnostic', ({ nesting, message }) => {
      if (nesting === 0 && /^duration_ms /.test(message)) write('finished');
      if (/^(Error|Warning): .*(asynchronous activity|coverage does not meet)/.test(message)) write('troubled');
    });
    if (!isRunner) return;
    const path = [];
    events.on('test:start', ({ nesting, name }) => path.splice(nesting, Infinity, name));
    events.on('test:pass', (test) => record('passed', test));
    events.on('test:fail', (test) => record('failed', test));

    function record(outcome, { name, nesting, file, skip, todo, details }) {
      if ((skip !== undefined && outcome === 'passed') || todo !== undefined) return;
      const source = file?.startsWith('file:') ? require('node:url').fileURLToPath(file) : file;
      const isFile = nesting === 0 && resolve(cwd, name) === source;
      const cause = details?.error?.failureType;
      if (isFile || details?.type === 'suite') {
        if (outcome === 'passed' || cause === 'subtestsFailed') return;
        write('troubled');
      } else if (cause === 'cancelledByParent' || cause === 'hookFailed') write('troubled');
      write(outcome, isFile ? source : [source, ...path.slice(0, nesting), name].filter(Boolean).join(' > '));
    }
  }
}
`;
