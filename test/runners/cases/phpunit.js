import { CUT, NONE, WHOLE } from '../gate.js';

const only = (body) => ({
  'tests/TillTest.php': `<?php\nclass TillTest extends PHPUnit\\Framework\\TestCase { ${body} }\n`,
});
const mixed = only(`function testRounds() { $this->fail(); } function testAdds() { $this->assertTrue(true); }
  function testLater() { $this->markTestSkipped(); }`);
const counted = { ...WHOLE, runners: ['PHPUnit'], ran: 2, failed: ['TillTest::testRounds'], allNamed: false };

export const phpunit = {
  'names the failures': { files: mixed, command: 'phpunit --colors=always tests', report: counted },
  passing: {
    files: mixed,
    command: 'phpunit --version && phpunit --filter Adds tests',
    report: { ...counted, ran: 1, failed: [] },
  },
  'takes the names from its JUnit file': {
    files: mixed,
    command: 'phpunit --log-junit junit.xml tests',
    report: { ...WHOLE, ran: 2, passed: ['TillTest > testAdds'] },
  },
  'a filter that matches nothing': { files: mixed, command: 'phpunit --filter Refund tests', report: NONE },
  'all skipped': { files: mixed, command: 'phpunit --filter Later tests', report: NONE },
  'an exit half way': { files: only('function testA() { exit(0); }'), command: 'phpunit tests', report: CUT, exit: 0 },
  'stopping at a failure': {
    files: mixed,
    command: 'phpunit --stop-on-failure tests',
    report: { finished: true, failuresExplained: false },
  },
};
