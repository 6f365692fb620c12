// What people say of a command in a gate. Each pattern is for the words after the code, or for those before it.

const pattern = (...parts: string[]): RegExp => new RegExp(parts.join(''), 'iu');

const END = '(?: ?$|[.,;:!)](?: |$)| [-*+(—–✅✓✔])';
const CLAUSE_END = `(?:${END}| (?:and|with|without|on|in|for|from|after|before|when|at|as|locally|too|again|\\w+ly)\\b)`;
const HELPERS =
  '^[ :,(—–→=>-]{0,9}(?:(?:must|should|shall|will|ha(?:s|ve)|needs?|continues?|keeps?|expected|required|still|also|' +
  'now|always|all|both|each|to|is|are|be|stays?|remains?|runs?|(?:completes?|finish(?:es)?|ends?|terminates?|builds?|compiles?)|and) ){0,4}';
const ZERO = '(?:0(?![.,]?\\d)|zero)';
const EXIT =
  `(?:exit(?:s|ing)?(?: with)?(?: an?)?(?: exit)?(?: code| status)?(?: of| is|:| ?==?)? ?${ZERO}(?: exit)?(?: code| status)?|` +
  `exits? (?:successfully|cleanly)|(?:returns?|gives|with) (?:an? )?exit (?:code|status) (?:of )?${ZERO})`;
const PASS =
  `(?:pass(?:es|ing)?|succeed(?:s|ing)?|green|success(?:ful(?:ly)?)?|${EXIT}|(?:(?:does |do )?not|never) fails?|doesn['’]t fail|` +
  '(?:without|(?:with|reports?|has|gives|shows|finds) (?:no|0|zero))(?: any)? (?:errors?|failures?))';

/** These make a command of any code. */
export const MARKS = /^[*_]{0,2} ?[*_]{0,2}(?:exits 0(?![.,]?\d)|passes|succeeds|is green)(?![\p{L}\d])/iu;

export const EXITS_0 = pattern(HELPERS, EXIT, CLAUSE_END);
/** "must pass", but not "must pass the currency on". */
export const PASSES = pattern(HELPERS, PASS, CLAUSE_END);
/** Said of a program, and hardly of a value or a button. */
export const PASSES_AND_ENDS = pattern(HELPERS, '(?:pass(?:es)?|succeeds?)', END);
/** A slip, or a success that the exit status may not show. */
export const NEARLY_PASSES = pattern(
  HELPERS,
  `(?:pas+(?:e?s|ed|ing)?\\b|suc+e|green|clean(?:ly)?\\b|ok\\b|[✅✓✔]|(?:works?|runs?|completes?|builds?|compiles?)${END}|`,
  `(?:without|(?:\\w+ )?no) (?:\\w+ )?(?:warning|error|failure)|(?:exit|return)\\w* (?:with |code |status ){0,3}${ZERO}${CLAUSE_END})`,
);

/** Success is spoken of somewhere. */
export const OF_SUCCESS =
  /\b(?:pass|succe|green\b|exits? (?:code |status )?0|(?:no|not|without)\b[\w ]{0,20} (?:error|failure))|^ ?(?:→|[-=]>) ?0$/i;

export const ENDS = /^\)?[.;!]?$/;
export const ENDS_OR_REMARKS = /^\)?\.?(?:$| [-*+(—–])/;
/** What may follow "Run `x`" and leave it a command. */
export const ENDS_OR_CONFIRMS = pattern(
  '^(?:[.;!]?$|[,.;:]? (?:[—–-] )?(?:and |to |which )?(?:(?:verify|confirm|check|ensure|make sure|see|expect)(?: that)?)?',
  `(?:\\.?$| ?(?:it|they|all|everything|(?:all |the )+tests)? ?${HELPERS.slice(1)}${PASS}${END}))`,
);
/** What the Tester is to look at after running it. */
export const DESCRIBES = /\b(?:see|open|visit|look|observe|(?:print|show|list|display|output|write|create|fail)s?)\b/i;

export const JOINS = /^[*_]{0,2}(?:,? (?:and then|and|&&?|then|as well as|\/)|,| [-*+]) [*_]{0,2}$/;

export const RUN =
  /(?:^|[.:;] )(?:please |then )?(?:re-?)?(?:run|execute)(?: the \w+(?: with| via| using|:)|:)? (?:both |- )?$/i;
/** "All tests pass: `x`" */
export const PASSES_BEFORE = pattern(
  "(?:(?<!\\bnot |n['’]t )\\b(?:pass(?:es)?|succeeds?|green)(?: ?[:(—–-] ?(?:[-*+] )?| (?:with|via|using|under) )|",
  '^(?:must |should )?pass(?:es)? )$',
);
/** Nothing of a sentence comes before the code. */
export const ONLY_LEADS_IN =
  /^(?:(?:ensure|make sure|verify|check|confirm)(?: that)? |both |(?:tests?|testing|validat\w+|check|proof): )?$/i;
export const SETS_OFF =
  /(?:^|[:*+(—–-]|\b(?:verif(?:y|ied)|check(?:ed)?|test(?:ed)?) (?:with|by(?: running)?|via|using)) ?$/i;
/** The code is a condition or an alternative, not what is to pass. */
export const QUALIFIES =
  /\b(?:after|before|without|unlike|if|when|unless|until|once|given|not|never|no|n?either|n?or|like|in|for|from|than) $|^with $/i;
export const FORBIDS = /(?:\b(?:never|not|no|without|unlike)|n['’]t) (?:\w+ )?$/i;
