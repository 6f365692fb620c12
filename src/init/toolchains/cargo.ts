import { quotedForShell } from '../../base/text.ts';
import type { Survey } from '../../gates/calls/survey.ts';
import { argsAmong, ciCalls } from '../commands/ci.ts';
import { looseLockfile, type Toolchain } from './toolchain.ts';

export function cargo(survey: Survey): Toolchain | undefined {
  if (!survey.has('Cargo.toml')) return undefined;
  const isWorkspace = (folder: Survey) => Boolean(folder.data('Cargo.toml').workspace);
  const all = isWorkspace(survey) ? ' --workspace' : '';
  const inCi = (verb: string) => argsAmong(ciCalls(survey), /^cargo$/).filter((args) => args[0] === verb);
  const isSet = (name: string) => survey.has(`${name}.toml`) || survey.has(`.${name}.toml`);
  const clippy = inCi('clippy').find((args) => !args.some((arg) => /^--(target|manifest-path)(=|$)/.test(arg)));
  const features = inCi('test').some((args) => args.includes('--all-features')) ? ' --all-features' : '';
  return {
    name: 'cargo',
    manifest: 'Cargo.toml',
    checks: [
      ...(inCi('fmt').length > 0 || isSet('rustfmt') ? ['cargo fmt --all --check'] : []),
      ...(clippy
        ? [quotedForShell(['cargo', ...clippy])]
        : isSet('clippy')
          ? [`cargo clippy${all} -- -D warnings`]
          : []),
    ],
    tests: [`cargo test${all}${features}`],
    leaves: ['target/', ...looseLockfile(survey.upward().find(isWorkspace) ?? survey, 'Cargo.lock')],
    caches: ['target'],
  };
}
