export const JVM_TEST_FILES = ['java', 'kt', 'groovy', 'scala'].flatMap((ending) => [
  `**/src/test/**/*.${ending}`,
  `**/src/*Test/**/*.${ending}`,
]);

export const JVM_TEST_MARKER =
  '@([[:alnum:]_]+\\.)*(Test|ParameterizedTest|RepeatedTest|TestFactory)([^[:alnum:]_]|$)|extends[[:space:]]+(TestCase|Specification)';
