import { posix } from 'node:path';
import { tableAt } from '../../base/data.ts';
import { quotedForShell } from '../../base/text.ts';
import { depthOf, type Survey } from '../../gates/calls/survey.ts';
import { argsAmong, ciCalls } from '../commands/ci.ts';
import { ASIDE, type Toolchain } from './toolchain.ts';

const SOLUTION = /\.slnx?$/;
const PROJECT = /\.(cs|fs|vb)proj$/;
const TEST_NAME = /(^|[./]|[a-z](?=T|S))(tests?|specs?)\.\w+$/i;
const TEST_SDK = /Microsoft\.NET\.Test\.Sdk|xunit|nunit|MSTest|TUnit|<IsTestProject>true/i;

export function dotnet(survey: Survey): Toolchain | undefined {
  const files = survey.files
    .filter((file) => (SOLUTION.test(file) || PROJECT.test(file)) && !ASIDE.test(file) && !file.startsWith('-'))
    .sort((a, b) => depthOf(a) - depthOf(b));
  const inCi = argsAmong(ciCalls(survey), /^dotnet$/);
  const solutions = files.filter((file) => SOLUTION.test(file));
  const solution = solutions.find((file) => inCi.flat().map(posix.normalize).includes(file)) ?? solutions[0];
  const projects = files.filter((file) => PROJECT.test(file));
  const ofTests = projects.filter((file) => TEST_NAME.test(file) || TEST_SDK.test(survey.read(file)));
  const targets = solution ? [solution] : ofTests.length > 0 ? ofTests : projects;
  const [manifest] = targets;
  if (!manifest) return undefined;

  // dotnet finds the file by itself only if it is alone in the folder.
  const isAlone = (file: string) => files.filter((each) => !each.includes('/')).join() === file;
  const each = (verb: string, option = '') =>
    targets.map((file) => `dotnet ${verb}${isAlone(file) ? '' : `${option} ${quotedForShell([file])}`}`);
  const isTestingPlatform = tableAt(survey.data('global.json'), 'test').runner === 'Microsoft.Testing.Platform';
  const formats = inCi.some(([verb]) => verb === 'format');
  return {
    name: '.NET',
    manifest,
    setup: each('restore'),
    checks: [
      ...(formats ? each('format').map((command) => `${command} --verify-no-changes`) : []),
      ...(ofTests.length > 0 ? [] : each('build')),
    ],
    tests: ofTests.length > 0 ? each('test', isTestingPlatform ? (solution ? ' --solution' : ' --project') : '') : [],
    leaves: ['bin/', 'obj/'].map((folder) => posix.join(posix.dirname(projects[0] ?? '.'), folder)),
    covers: () => true,
  };
}
