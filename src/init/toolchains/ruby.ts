import { hasFile, type Survey } from '../../gates/calls/survey.ts';
import { ciCalls } from '../commands/ci.ts';
import { looseLockfile, startScript, type Toolchain } from './toolchain.ts';

const LOAD_TESTS = `ruby -Ilib -Itest -e 'Dir["./test/**/{test_*,*_test}.rb"].each { |file| require file }'`;

export function ruby(survey: Survey): Toolchain | undefined {
  const gemspecs = survey.files.filter((file) => /^[^/]+\.gemspec$/.test(file));
  const manifest = ['Gemfile', 'Rakefile', '.rspec'].find(survey.has);
  const hasBundle = manifest === 'Gemfile';
  if (!manifest || !(hasBundle || hasFile(survey, /^(test|spec)\/.*\.rb$/))) return undefined;
  const declared = ['Gemfile', 'Gemfile.lock', ...gemspecs].map(survey.read).join('\n').replace(/#.*/g, '');
  const uses = (gem: string) => new RegExp(`["' ]${gem}(-\\w+)*["' ]`).test(declared);
  // A lane cannot write to the system's gems. Setup's changes to a tracked file are dropped, so that takes a variable.
  const hasOwnConfig = survey.isCommitted('.bundle/config');
  const env = hasOwnConfig ? 'BUNDLE_PATH=.bundle ' : '';
  const exec = (command: string) => (hasBundle ? `${env}bundle exec ${command}` : command);
  const rails = survey.has('bin/rails') && `${env}${startScript(survey, 'bin/rails', 'ruby')}`;
  const prepares = rails && ciCalls(survey).some(({ args }) => args.some((arg) => arg.startsWith('db:')));

  const hasSpecs = survey.has('.rspec') || hasFile(survey, /^spec\/.*_spec\.rb$/);
  const isRspec = hasSpecs && (uses('rspec') || !uses('minitest'));
  const hasMinitest = hasFile(survey, /^test\/(.*\/)?((test|spec)_(?!helper)[^/]*|[^/]*_test)\.rb$/);
  const hasTask = /TestTask|task\W+test\b/.test(survey.read('Rakefile'));
  const tests = [
    ...(isRspec ? [exec('rspec')] : []),
    ...(hasMinitest || (hasSpecs && !isRspec && hasTask)
      ? [rails ? `${rails} test` : exec(hasTask ? 'rake test' : LOAD_TESTS)]
      : []),
  ];
  const isRubocop = survey.has('.rubocop.yml') && uses('rubocop') && !survey.has('.standard.yml');
  return {
    name: rails ? 'Rails' : 'Ruby',
    manifest,
    setup: hasBundle
      ? [
          ...(hasOwnConfig ? [] : ['bundle config set --local path .bundle']),
          `${env}bundle install`,
          "echo '*' > .bundle/.gitignore",
        ]
      : [],
    checks: isRubocop ? [exec('rubocop')] : uses('standard') ? [exec('standardrb')] : [],
    tests: tests.map((test) => (prepares ? `${rails} db:test:prepare && ${test}` : test)),
    leaves: hasBundle ? looseLockfile(survey, 'Gemfile.lock') : [],
  };
}
