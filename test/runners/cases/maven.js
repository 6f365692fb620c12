import { CUT, NONE, WHOLE } from '../gate.js';
import { EXITING, MIXED, PASSING, testClass, UNPREPARED } from './java.js';

const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
const pom = (name, more = '') => `<project><modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>${name}</artifactId><version>1</version>${more}
  <properties><maven.compiler.release>11</maven.compiler.release></properties>
  <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
  <build><plugins>${plugin('compiler', '3.13.0')}${name === 'old' ? '' : plugin('surefire', '3.5.2')}</plugins></build></project>`;
const only = (body, name = 'till') => ({ 'pom.xml': pom(name), ...testClass(body) });
const modules = (first) => ({
  'pom.xml': pom('all', '<packaging>pom</packaging><modules><module>a</module><module>b</module></modules>'),
  'a/pom.xml': pom('a'),
  'b/pom.xml': pom('b'),
  ...testClass(first, 'a/'),
  ...testClass(PASSING, 'b/'),
});
const named = { ...WHOLE, runners: ['Maven'], ran: 2, passed: ['TillTest > adds'], failed: ['TillTest > rounds'] };

export const maven = {
  'names each test': { files: only(MIXED), command: 'mvn -B test', report: named },
  "with Maven's default Surefire": { files: only(MIXED, 'old'), command: 'mvn -B test', report: named },
  'quiet modules': {
    files: modules(PASSING),
    command: 'mvn -q test',
    report: { ...WHOLE, passed: ['a: TillTest > adds', 'b: TillTest > adds'] },
  },
  'a module that is skipped': {
    files: modules(MIXED),
    command: 'mvn -B test',
    report: { failed: ['a: TillTest > rounds'], failuresExplained: false },
  },
  'no tests': { files: { 'pom.xml': pom('till') }, command: 'mvn -B test', report: NONE, exit: 0 },
  'skipped tests': { files: only(MIXED), command: 'mvn -B test -DskipTests', report: NONE },
  'only building': { files: only(MIXED), command: 'mvn -B package -DskipTests' },
  'an exit half way': { files: only(EXITING), command: 'mvn -q test', report: CUT },
  'a class that cannot be set up': {
    files: only(UNPREPARED),
    command: 'mvn -q test',
    report: { ran: 1, failuresExplained: false },
  },
  'a module that does not build': {
    files: only('nonsense'),
    command: 'mvn -q test',
    report: { failed: ['till'], failuresExplained: false },
  },
};
