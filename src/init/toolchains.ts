import { nodeToolchain } from './node.ts';
import { pythonToolchain } from './python.ts';
import type { Survey, Toolchain } from './survey.ts';

export function detectToolchains(survey: Survey): Toolchain[] {
  const found = [nodeToolchain, pythonToolchain, cargo, go, jvm].flatMap((detect) => detect(survey) ?? []);
  // A Makefile's test target mostly wraps one of the others, which would then run twice.
  const last = found.some(({ gates }) => gates.length > 0) ? undefined : make(survey);
  return last ? [...found, last] : found;
}

function cargo(survey: Survey): Toolchain | undefined {
  if (!survey.has('Cargo.toml')) return undefined;
  const test = survey.toml('Cargo.toml').workspace ? 'cargo test --workspace' : 'cargo test';
  return { name: 'cargo', manifest: 'Cargo.toml', setup: [], gates: [test], leaves: 'target', caches: ['target'] };
}

function go(survey: Survey): Toolchain | undefined {
  const manifest = survey.folders.map((folder) => `${folder}/go.mod`.replace(/^\.\//, '')).find(survey.has);
  // Both commands fail where there is no package.
  if (!manifest || !survey.files.some((file) => file.endsWith('.go'))) return undefined;
  return { name: 'go', manifest, setup: [], gates: ['go vet ./...', 'go test ./...'] };
}

function jvm(survey: Survey): Toolchain | undefined {
  const tool = (wrapper: string, program: string) => (survey.isCommitted(wrapper) ? `./${wrapper}` : program);
  const [maven, gradle] = [`${tool('mvnw', 'mvn')} -B test`, `${tool('gradlew', 'gradle')} test`];
  if (survey.has('pom.xml')) return { name: 'maven', manifest: 'pom.xml', setup: [], gates: [maven], leaves: 'target' };
  const manifest = survey.files.find((file) => /^(build|settings)\.gradle(\.kts)?$/.test(file));
  return manifest ? { name: 'gradle', manifest, setup: [], gates: [gradle], leaves: 'build' } : undefined;
}

function make(survey: Survey): Toolchain | undefined {
  const manifest = survey.files.find((file) => /^(?:GNUm|m|M)akefile$/.test(file));
  if (!manifest) return undefined;
  const rules = survey.read(manifest).match(/^[\w -]+(?=::?(?![:=]))/gm) ?? [];
  const targets = rules.flatMap((rule) => rule.split(' '));
  const target = ['test', 'tests', 'check'].find((name) => targets.includes(name));
  return { name: 'make', manifest, setup: [], gates: [target ? `make ${target}` : 'make'] };
}
