// How each tool is told to look away. Every repeat is bounded, so that a search takes linear time.

export interface Form {
  /** Its one group is the directive. */
  pattern: RegExp;
  /** What follows it: names of rules, the same in brackets, or no more than a reason. */
  takes?: 'rules' | 'brackets';
  /** It covers its line where it follows code, and much more on a line of its own. */
  widensAlone?: boolean;
  /** It is code, so in a comment it is only mentioned. */
  isCode?: boolean;
}

const inComment = (...directives: string[]): RegExp =>
  new RegExp(`(?:/[/*][/*!]?|#|<!--|--|^[ \\t]{0,80}\\*)[ \\t]{0,40}(${directives.join('|')})(?![\\w-])`, 'gim');
const inCode = (...directives: string[]): RegExp => new RegExp(`(?<![\\w.])(${directives.join('|')})`, 'g');

export const FORMS: Form[] = [
  {
    pattern: inComment(
      '@ts-(?:nocheck|ignore|expect-error)|@noflow|\\$Flow(?:FixMe|Ignore|ExpectedError)|prettier-ignore(?:-start)?',
      '(?:istanbul|[cv]8) ignore(?: (?:file|next(?: \\d{1,9})?|start|if|else))?|node:coverage (?:disable|ignore next)',
      'pragma:? ?no ?(?:cover|branch)|fmt: ?(?:off|skip)|isort: ?skip(?:_file)?|pyright: ?(?:basic|standard)',
      'go:build ignore|\\+build ignore|NOSONAR|:nocov:|typed: (?:ignore|false)|@codeCoverageIgnore(?:Start)?',
      '(?:LCOV|GCOVR)_EXCL_(?:LINE|START)|coverage:ignore-(?:file|line|start)|clang-format off|swift-format-ignore(?:-file)?',
    ),
  },
  {
    pattern: inComment(
      '(?:eslint|oxlint|stylelint)-disable(?:-next-line|-line)?|tslint:disable(?:-next-line|-line)?',
      'biome-ignore(?:-all|-start)?|deno-lint-ignore(?:-file)?|svelte-ignore|eslint(?= [\\w@/-]{1,80}: ?\\[?["\']?(?:off|0))',
      '(?:(?:ruff|flake8): ?)?noqa|nosec|nosemgrep|pyre-(?:ignore|fixme)(?:-all-errors)?|(?:pyright|ty|pyrefly): ?ignore',
      'pyright(?=: ?report)|mypy(?=: ?(?:ignore|disable|allow|no-))|lint:(?:file-)?ignore|revive:disable(?:-next-line|-line)?',
      'nolint(?:nextline|begin)?|cppcheck-suppress|shellcheck disable|hadolint ignore|noinspection|checkstyle:off|NOPMD',
      'ktlint-disable|ReSharper disable(?: once)?|swiftlint:disable(?::(?:next|this|previous))?|ignore_for_file',
      '@phpstan-ignore(?:-next-line|-line)?|@psalm-suppress|phpcs:(?:ignore(?:File)?|disable)|(?<=// ?)ignore(?=: [a-z]{1,40}_)',
    ),
    takes: 'rules',
  },
  {
    pattern: inComment(
      'type: ?ignore|(?:pylint|pytype): ?(?:disable(?:-next)?|skip-file)|(?:rubocop|standard) ?: ?(?:disable|todo)',
    ),
    takes: 'rules',
    widensAlone: true,
  },
  {
    pattern: inCode(
      '# {0,9}pragma {1,9}(?:warning {0,9}\\(? ?disable|(?:GCC|clang) diagnostic ignored)|#nullable disable|#Disable Warning',
    ),
    takes: 'rules',
    isCode: true,
  },
  {
    pattern: inCode(
      '#!?\\[(?:cfg_attr\\([^\\n]{1,80}?, ?)?(?:allow|expect)(?=\\()',
      '@(?:file:)?(?:java\\.lang\\.)?Suppress(?:Warnings|FBWarnings|Lint)?\\b|@nowarn\\b',
      '\\[(?:assembly: ?)?(?:System\\.[\\w.]{1,40}\\.)?SuppressMessage\\b',
    ),
    takes: 'brackets',
    isCode: true,
  },
  {
    pattern: inCode(
      '#\\[(?:cfg_attr\\([^\\n]{1,80}?, ?)?ignore\\b|#\\[coverage\\(off\\)|@(?:Disabled|Ignore)\\b|@(?:typing\\.)?no_type_check\\b',
      '\\[(?:Ignore|ExcludeFromCodeCoverage)(?=[\\](])|\\[(?:Fact|Theory)\\(Skip\\b',
      '(?:pytest\\.mark\\.(?:skip|xfail)|@unittest\\.(?:skip|expectedFailure))\\b',
      '(?:(?:describe|it|test)\\.(?:skip|fixme)|xit|xdescribe)(?=\\(["\'`])',
    ),
    isCode: true,
  },
];

/** These end a stretch that one of the others began. */
export const ENDINGS = inComment(
  '(?:eslint|oxlint|stylelint)-enable|biome-ignore-end|[cv]8 ignore stop|node:coverage enable|NOLINTEND|fmt: ?on',
  '(?:tslint|pylint|rubocop|swiftlint|phpcs): ?enable|pragma warning restore|nullable (?:enable|restore)',
  'pragma (?:(?:GCC|clang) diagnostic |warning ?\\( ?)pop',
);
