import type { Confirm } from '../src/base/offer.ts';
import { plainText } from '../src/base/text.ts';
import { createDashboard } from '../src/store/dashboard.ts';
import { screenOf } from '../src/store/frame/screen.ts';
import { receive } from '../src/store/keys/receive.ts';
import { watch } from '../src/store/sources/watch.ts';
import type { Setup } from '../src/store/state.ts';
import { answerOf, createWelcome, welcomeScreen } from '../src/store/welcome.ts';
import { Stage } from './stage.ts';

/** `prepare` may put offers on the screen first. Resolves when the Human has quit and the terminal is as it was. */
export async function openDashboard(prepare: (confirm: Confirm) => Promise<Setup | undefined>): Promise<void> {
  const stage = new Stage();
  let farewell: string | undefined;
  try {
    const setup = await prepare(confirmOn(stage));
    farewell = setup && (await showProject(stage, setup));
  } finally {
    stage.close();
  }
  if (farewell) process.stdout.write(`${plainText(farewell)}\n`);
}

const confirmOn =
  (stage: Stage): Confirm =>
  (offer) =>
    new Promise((resolve, reject) => {
      const store = createWelcome(offer, stage.size);
      stage
        .show({ store, screenOf: welcomeScreen }, (input) => {
          const answer = answerOf(store, input);
          if (answer) resolve(answer === 'quit' ? undefined : answer === 'yes');
        })
        .then(() => resolve(undefined), reject);
    });

async function showProject(stage: Stage, setup: Setup): Promise<string | undefined> {
  const { terminal } = stage;
  let farewell: string | undefined;
  const dashboard = createDashboard(setup, stage.size, {
    quit(words) {
      farewell = words;
      stage.end();
    },
    edit: (file, line) => terminal.edit(file, line),
    suspend: () => terminal.suspend(),
    setTitle: (title) => terminal.display.setTitle(title),
    alert: (text) => terminal.display.alert(text),
    redraw: stage.redraw,
  });
  const stopWatching = watch(dashboard);
  try {
    await stage.show({ store: dashboard, screenOf }, (input) => receive(dashboard, input));
  } finally {
    stopWatching();
  }
  return farewell;
}
