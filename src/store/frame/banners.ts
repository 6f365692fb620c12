import { describeProblem, FileError, messageOf, type Problem } from '../../base/errors.ts';
import { fit, type Line, wrap } from '../../base/styled/lines.ts';
import { bad, bold, dim, special, type Text, warn } from '../../base/styled/style.ts';
import type { State } from '../state.ts';
import { viewOf } from '../views/registry.ts';

/** Standing lines under the tabs. */
export function bannerRows(state: State): Text[] {
  const { setup, problem, engine, files, size } = state;
  const width = size.width - 1;
  const [warning, ...others] = files.plan.warnings;
  const cause = problem instanceof FileError ? problemText(state, problem.problem) : messageOf(problem);
  const broken = { lead: bold(bad(' ✗ ')), body: [bad(cause), dim(' This is the last good state.')] };
  const died = engine === 'died' && state.status.state !== 'done';
  const lines: Line[] = [
    setup.banner && [' ', special(setup.banner)],
    !state.trusted && {
      lead: bold(warn(' ! ')),
      body: [warn('Not trusted, so nothing runs.'), ' ', bold('/trust'), ' shows what would.'],
    },
    ...(problem ? wrap(broken, width).slice(0, 3) : []),
    died && {
      lead: bold(bad(' ✗ ')),
      body: [
        bad('The engine died.'),
        ' Nothing is lost: press ',
        bold(viewOf(state).type ? 'esc, then s,' : 's'),
        ' to resume.',
      ],
    },
    warning && {
      lead: bold(warn(' ! ')),
      body: problemText(state, warning),
      end: dim(others.length ? `w shows all ${others.length + 1}` : 'w shows it'),
    },
  ];
  return lines.filter(Boolean).map((line) => fit(line, width));
}

export const problemText = ({ setup }: State, problem: Problem): string =>
  describeProblem({ ...problem, file: problem.file.replace(`${setup.project.memoryDir}/`, '') });
