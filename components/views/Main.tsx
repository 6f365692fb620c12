import { accent, dim, spokenAs } from '../../src/base/styled/style.ts';
import { plainText } from '../../src/base/text.ts';
import { sets } from '../../src/store/keymap/key.ts';
import { openDialog } from '../../src/store/slices/dialog.ts';
import { TALK_INPUT } from '../dialogs/Prompt.tsx';
import { useDashboard, useSize } from '../hooks/index.ts';
import { Area, Item, Pane } from '../ui/index.ts';
import { Conversation } from './Conversation.tsx';
import { Routing } from './Routing.tsx';
import type { View } from './view.ts';

const COMPOSER_ROWS = 3;

export const main: View = {
  name: 'main',
  title: 'Main',
  about: 'your conversation with Main, and its routing decisions. Letters type there.',
  opens: ['2'],
  keys: [
    {
      keys: ['enter'],
      label: 'talk',
      help: 'Write to Main. Any letter does the same.',
      run: sets(openDialog({ kind: 'talk' })),
    },
  ],
  type: (text) => openDialog({ kind: 'talk' }, plainText(text)),
  Component: Main,
};

function Main() {
  const size = useSize();
  const draft = useDashboard(({ drafts }) => drafts.talk);
  const isRoutingRead = useDashboard(({ focus }) => focus.main === 'routing');
  // The first letter opens the real composer in this one's place.
  const hasComposer = useDashboard(({ dialog }) => !dialog);

  const height = size.height - (hasComposer ? COMPOSER_ROWS : 0);
  const side = size.width >= 150 ? Math.round(size.width / 2) : 0;
  // Narrow screens share their rows, and the pane with the arrows gets most of them.
  const wanted = isRoutingRead ? height - 4 : Math.max(3, Math.floor(height * 0.3));
  const above = side > 0 || height < 9 ? 0 : wanted;
  return (
    <>
      {above > 0 && <Routing height={above} isBrief={!isRoutingRead} />}
      <Area height={height - above} flexDirection="row">
        <Conversation width={size.width - side} />
        {side > 0 && <Routing width={side} />}
      </Area>
      {hasComposer && (
        <Pane title="You" height={COMPOSER_ROWS}>
          <Item lead={spokenAs('', accent(TALK_INPUT.label))} wrap={false}>
            {draft || dim(TALK_INPUT.placeholder)}
          </Item>
        </Pane>
      )}
    </>
  );
}
