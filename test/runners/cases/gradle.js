import { NONE, WHOLE } from '../gate.js';
import { EXITING, MIXED, PASSING, testClass, UNPREPARED } from './java.js';

// JUnit is taken from where the Maven cases left it.
const build = {
  'settings.gradle': '',
  'build.gradle': `allprojects { apply plugin: 'java'; repositories { mavenLocal() }
    dependencies { testImplementation 'junit:junit:4.13.2' } }`,
};
const only = (body) => ({ ...build, ...testClass(body) });
const modules = {
  ...build,
  'settings.gradle': `include 'a', 'b'`,
  ...testClass(MIXED, 'a/'),
  ...testClass(PASSING, 'b/'),
};
const named = { ...WHOLE, runners: ['Gradle'], ran: 2, passed: ['TillTest > adds'], failed: ['TillTest > rounds'] };

export const gradle = {
  'names each test': { files: only(MIXED), command: 'gradle test', report: named },
  quiet: { files: only(MIXED), command: 'gradle -q test', report: named },
  'going on after a failure': {
    files: modules,
    command: 'gradle build --continue',
    report: { ...WHOLE, ran: 3, failed: ['a: TillTest > rounds'] },
  },
  'stopping at a failure': { files: modules, command: 'gradle test', report: { failuresExplained: false } },
  'up to date': {
    files: only(PASSING),
    command: 'gradle -q test && touch -t 200001010000 build/test-results/test/*.xml && gradle test',
    report: { ...WHOLE, ran: 1, passed: named.passed },
  },
  'no tests': { files: build, command: 'gradle test', report: NONE, exit: 0 },
  'only building': { files: only(MIXED), command: 'gradle build -x test' },
  'an exit, which Gradle takes for a skip': { files: only(EXITING), command: 'gradle test', report: NONE },
  'a class that cannot be set up': {
    files: only(UNPREPARED),
    command: 'gradle test',
    report: { ran: 1, failuresExplained: false },
  },
  'tests that do not build': {
    files: only('nonsense'),
    command: 'gradle test',
    report: { failed: [':compileTestJava'], failuresExplained: false },
  },
};
