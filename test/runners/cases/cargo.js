import { CUT, NONE, WHOLE } from '../gate.js';

const only = (lib) => ({
  'Cargo.toml': '[package]\nname = "till"\nversion = "0.1.0"\nedition = "2021"\n',
  'src/lib.rs': lib,
});
const mixed = {
  ...only(`/// \`\`\`
/// till::add();
/// \`\`\`
pub fn add() {}
#[test] fn adds() { println!("sum") }
#[test] #[should_panic] fn rounds() { println!("test inner ... ok") }
#[test] #[ignore] fn later() {}`),
  'tests/tax.rs': '#[test] fn adds() {}',
};
const named = {
  ...WHOLE,
  runners: ['Cargo'],
  ran: 4,
  passed: ['tax tests/tax.rs > adds', 'till doc > src/lib.rs - add', 'till src/lib.rs > adds'],
  failed: ['till src/lib.rs > rounds'],
};

export const cargo = {
  'going on after a failure': { files: mixed, command: 'cargo test --no-fail-fast', report: named },
  'stopping at a target': {
    files: mixed,
    command: 'cargo test',
    report: { finished: true, ran: 2, failed: named.failed, failuresExplained: false },
  },
  quiet: {
    files: mixed,
    command: 'cargo test -q --no-fail-fast',
    report: { ...named, passed: [], failed: ['rounds'], allNamed: false },
  },
  uncaptured: {
    files: mixed,
    command: 'cargo test adds -- --nocapture --test-threads 1',
    report: { ...WHOLE, passed: ['tax tests/tax.rs > adds', 'till src/lib.rs > adds'] },
  },
  'all skipped': { files: mixed, command: 'cargo test later', report: NONE, exit: 0 },
  'only building': { files: mixed, command: 'cargo test --no-run' },
  'an exit half way': {
    files: only('#[test] fn a() { std::process::exit(0) }'),
    command: 'cargo test',
    report: CUT,
    exit: 0,
  },
  'an exit half way, quiet': {
    files: only('#[test] fn a() { std::process::exit(0) }'),
    command: 'cargo test -q',
    report: CUT,
  },
  'a crate that does not build': {
    files: only('fn a() { missing() }'),
    command: 'cargo test',
    report: { failed: ['till'], failuresExplained: false },
  },
};
