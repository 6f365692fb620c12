import { expect, test } from 'vitest';
import { Lane } from '../../src/lanes/lane.ts';
import { openProject } from '../../src/project/open.ts';
import { makeProject } from '../support/project.js';

test('many lanes can be made at once', async () => {
  const shop = makeProject();
  const project = { ...(await openProject(shop.dir)), evidenceDir: shop.sandbox, lanesDir: `${shop.sandbox}/work` };
  const lanes = Array.from({ length: 24 }, (_, at) => new Lane(project, String(at + 1)));
  const tip = shop.git('rev-parse', 'HEAD');
  await Promise.all(lanes.map((lane) => lane.reset(tip, tip)));
  expect(lanes.filter(({ isWhole }) => !isWhole)).toEqual([]);
});
