export const JS_TEST_FILES = ['**/*.test.*[jt]s', '**/*.spec.*[jt]s', '**/*.test.[jt]sx', '**/*.spec.[jt]sx'];

export const JS_TEST_MARKER = '(^|[^[:alnum:]_.$])(test|it)(\\.(each|for|concurrent|only))*[[:space:]]*[(`]';
