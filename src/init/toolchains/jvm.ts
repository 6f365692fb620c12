import type { Survey } from '../../gates/calls/survey.ts';
import { argsAmong, ciCalls } from '../commands/ci.ts';
import { startScript, type Toolchain } from './toolchain.ts';

const GRADLE_FILE = /^(build|settings)\.gradle(\.kts)?$/;

/** Where a project has both builds, Maven's is taken unless CI runs only Gradle's. */
export function jvm(survey: Survey): Toolchain | undefined {
  const [ofMaven, ofGradle] = [maven(survey), gradle(survey)];
  const runs = (program: RegExp) => ciCalls(survey).some((call) => program.test(call.program));
  return ofGradle && runs(/^gradlew?$/) && !runs(/^mvnw?$/) ? ofGradle : (ofMaven ?? ofGradle);
}

function maven(survey: Survey): Toolchain | undefined {
  if (!survey.has('pom.xml')) return undefined;
  const mvn = `${wrapperOr('mvn', survey, '.mvn/wrapper/maven-wrapper.properties')} -B`;
  const pom = survey.read('pom.xml').replace(/<!--.*?-->|<(profiles|pluginManagement)>.*?<\/\1>/gs, '');
  const inCi = argsAmong(ciCalls(survey), /^mvnw?$/).flatMap((args) =>
    args.some((arg) => /skipTests|test\.skip/.test(arg)) ? [] : args,
  );
  // Plugins bind their checks to `verify`, and so does signing, which needs a key.
  const isBound = /<goal>check<\/goal>/.test(pom) || inCi.includes('verify') || inCi.includes('install');
  const verifies = isBound && !pom.includes('maven-gpg-plugin');
  const goals = inCi.filter((arg) => /^(spotless|checkstyle|pmd|fmt|ktlint):check$/.test(arg));
  if (pom.includes('spotless-maven-plugin') && !verifies) goals.push('spotless:check');
  return {
    name: 'maven',
    manifest: 'pom.xml',
    checks: goals.length > 0 ? [[mvn, ...new Set(goals)].join(' ')] : [],
    tests: [`${mvn} ${verifies ? 'verify' : 'test'}`],
    leaves: ['target/'],
  };
}

function gradle(survey: Survey): Toolchain | undefined {
  const manifests = survey.files.filter((file) => GRADLE_FILE.test(file));
  const [manifest] = manifests;
  if (!manifest) return undefined;
  const hasLinter = /spotless|checkstyle|ktlint|detekt|spotbugs|\bpmd\b/i.test(manifests.map(survey.read).join());
  const inCi = argsAmong(ciCalls(survey), /^gradlew?$/).flat();
  // `check` is the tests and every linter that the build applies.
  const task = hasLinter || inCi.includes('check') || inCi.includes('build') ? 'check' : 'test';
  const program = wrapperOr('gradle', survey, 'gradle/wrapper/gradle-wrapper.jar');
  return { name: 'gradle', manifest, tests: [`${program} ${task}`], leaves: ['build/', '.gradle/'] };
}

/** A wrapper cannot start without the file that it loads, which ignore rules often keep out of the repository. */
function wrapperOr(program: string, survey: Survey, needed: string): string {
  const wrapper = `${program}w`;
  const lacks = survey.read(wrapper).includes(needed) && !survey.isCommitted(needed);
  return survey.isCommitted(wrapper) && !lacks ? startScript(survey, wrapper) : program;
}
