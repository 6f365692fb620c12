import { describe, test } from 'vitest';
import { RECORDED } from './cases/all.js';
import { expectCase } from './gate.js';
import { replay } from './recordings.js';

describe.each(Object.keys(RECORDED))('%s', (runner) => {
  test.for(Object.entries(RECORDED[runner]))('$0', async ([title, each], context) =>
    expectCase(context, await replay(runner, title, each, context), each),
  );
});
