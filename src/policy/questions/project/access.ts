import { assign } from '../../../base/data.ts';
import { type Access, beyond, describeAccess, isEmpty, mergeAccess } from '../../../config/access.ts';
import type { ProjectState } from '../../context.ts';
import { accessSchema } from '../../state/values.ts';
import { firstLine, GRANT } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';
import { isSandboxBroken } from './sandbox.ts';

const fields = { access: accessSchema };

export const accessQuestion: QuestionKind<'access', 'grant' | 'refuse', typeof fields> = {
  name: 'access',
  fields,
  title: 'More access is wanted',
  holds: 'job',
  isProjectWide: true,
  options: {
    grant: GRANT,
    refuse: {
      label: 'Go on without it',
      apply: ({ state }, { question }) => assign(state, { refused: mergeAccess(state.refused, question.access) }),
    },
  },
  arises(files) {
    // Going without the sandbox would settle most of it.
    const access = isSandboxBroken(files) ? undefined : unanswered(files, files.config.sandbox.asked);
    return (
      access && { access, text: `The project's settings ask that its workers and gates may ${describeAccess(access)}.` }
    );
  },
  isMended: (files, { access }) => !unanswered(files, access),
  record: firstLine,
};

/** The part of what is wanted that the user has neither granted nor refused, and that would change anything. */
export function unanswered({ config, state, sandbox }: ProjectState, wanted: Access): Access | undefined {
  const open = beyond(mergeAccess(config.sandbox.access, state.refused), wanted);
  const access = sandbox.isOn ? open : mergeAccess({ env: open.env, mcp: open.mcp });
  return isEmpty(access) ? undefined : access;
}
