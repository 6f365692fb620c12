import { lastCall } from '../../base/last-call.ts';
import { fit, wrap } from '../../base/styled/lines.ts';
import type { Text } from '../../base/styled/style.ts';
import type { Layout } from '../panes/pane.ts';
import { conditionOf } from '../parts/condition.ts';
import type { State } from '../state.ts';
import { bodyOf, focusOf, isTooSmall, LEAST } from './body.ts';
import { footerRow } from './footer.ts';

/** All that is drawn, from top to bottom. */
export interface Screen {
  width: number;
  top: Text[];
  body?: Layout;
  /** The ID of the pane that has the arrows. */
  focus?: string;
  sheet?: Layout;
  bottom: Text[];
}

export const screenOf = lastCall((state: State): Screen => {
  const { width } = state.size;
  if (isTooSmall(state)) return { width, top: tooSmall(state), bottom: [] };
  const { top, layout, sheet, why } = bodyOf(state);
  const focus = sheet ? undefined : focusOf(state).pane?.id;
  return { width, top, body: layout, focus, sheet, bottom: [...why, footerRow(state)] };
});

function tooSmall(state: State): Text[] {
  const { width, height } = state.size;
  const { mark, word } = conditionOf(state);
  return [`Too small: ${width}×${height}. Pitwall needs ${LEAST.width}×${LEAST.height}.`, `${mark} ${word} · q quit`]
    .flatMap((line) => wrap(line, width))
    .slice(0, height)
    .map((line) => fit(line, width));
}
