import { accent, dim } from '../../base/styled/style.ts';
import { plainText } from '../../base/text.ts';
import { TALK, talk } from '../dialogs/talk.ts';
import { beside, type Pane, type Size, stacked } from '../panes/pane.ts';
import { conversationPane } from '../parts/conversation.ts';
import { remarksPane } from '../parts/remarks.ts';
import type { State } from '../state.ts';
import type { View } from './view.ts';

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
      run: ({ setState }) => setState((state) => talk(state)),
    },
  ],
  type: (state, text) => talk(state, plainText(text)),

  layout(state, size) {
    // The first letter opens the real composer in this one's place.
    const composer = state.dialog ? undefined : composerPane(state, size.width);
    const { width, height } = { ...size, height: size.height - (composer?.height ?? 0) };
    if (width >= 150) {
      const side = Math.round(width * 0.5);
      const talked = conversationPane(state, { width: width - side, height });
      return stacked(beside(talked, routingPane(state, { width: side, height })), composer);
    }
    // Narrow screens share their rows, and the pane with the arrows gets most of them.
    const isRead = state.focus.main === 'remarks';
    const wanted = isRead ? height - 4 : Math.max(3, Math.floor(height * 0.3));
    const rows = height < 9 ? 0 : wanted;
    const routing = rows > 0 && routingPane(state, { width, height: rows }, !isRead);
    return stacked(routing, conversationPane(state, { width, height: height - rows }), composer);
  },
};

const routingPane = (state: State, size: Size, brief = false): Pane =>
  remarksPane(
    state,
    { ...size, id: 'remarks', title: 'Routing', aside: dim('costs no tokens'), hint: brief && '← shows more' },
    { brief },
  );

const composerPane = ({ drafts }: State, width: number): Pane => ({
  id: 'composer',
  title: TALK.title,
  rows: [[accent(`${TALK.label} `), drafts.talk || dim(TALK.placeholder)]],
  width,
  height: 3,
});
