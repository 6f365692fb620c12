import { typed } from '../dialogs/dialog.ts';
import { insert } from '../dialogs/field.ts';
import { failure, hint } from '../feedback.ts';
import { bodyOf, isTooSmall, readingPane } from '../frame/body.ts';
import { paneAt } from '../panes/pane.ts';
import type { Change, Dashboard, State } from '../state.ts';
import { viewOf } from '../views/registry.ts';
import type { Input } from './key.ts';
import { activeKeys } from './table.ts';

const WHEEL_ROWS = 3;

/** Acts on one input from the terminal. A fault in doing so is shown, and the dashboard goes on. */
export async function receive(dashboard: Dashboard, input: Input): Promise<void> {
  // It acts on the state that the Human was looking at, whose layout is already worked out.
  const state = dashboard.getState();
  dashboard.setState({ lastKeyAt: Date.now(), feedback: state.feedback?.kind === 'busy' ? state.feedback : undefined });
  try {
    if ('wheel' in input) dashboard.setState(scroll(state, input));
    else if ('paste' in input)
      dashboard.setState(type(state, input.paste) ?? hint('Pasted text is never taken as keys. Press / first.'));
    else await press(dashboard, state, input);
  } catch (error) {
    dashboard.setState(failure(error));
  }
}

function press(dashboard: Dashboard, state: State, { key, text }: { key: string; text?: string }): unknown {
  // Nothing may be chosen unseen.
  if (isTooSmall(state)) return (key === 'q' || key === 'ctrl+c') && dashboard.host.quit();
  const { dialog } = state;
  const own = dialog?.keys?.[key];
  if (own) return own(dashboard, state);
  const row = activeKeys(state).find(({ keys }) => keys.includes(key));
  const change = text !== undefined && (dialog || !row || /[\p{L} ]/u.test(text)) && type(state, text);
  if (change) return dashboard.setState(change);
  const reason = row?.unless?.(state);
  return reason ? dashboard.setState(hint(reason)) : row?.run(dashboard, state);
}

function type(state: State, text: string): Change | undefined {
  const { dialog } = state;
  if (!dialog) return viewOf(state).type?.(state, text);
  return dialog.input && typed(state, insert(dialog.field, text));
}

function scroll(state: State, { wheel, x, y }: { wheel: number; x: number; y: number }): Change {
  const { top, layout } = bodyOf(state);
  const pane = state.dialog ? readingPane(state) : layout && paneAt(layout, x, y - top.length);
  return pane?.move?.(pane.find ? wheel * WHEEL_ROWS : wheel) ?? {};
}
