// The proposed settings while the user looks at them, and edits them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../base/errors.ts';
import type { Offer, OpenEditor } from '../base/offer.ts';
import { MEMORY_FOLDER } from '../base/project.ts';
import { listOf } from '../base/text.ts';
import { configWith } from '../config/load.ts';
import { configPath, parseSettings, readSettingsText } from '../config/settings-file.ts';
import { inTemporaryFolder } from '../exec/temporary-folder.ts';
import { HARNESS_NAMES } from '../harness/registry.ts';
import { describeSettings, type Proposal } from './proposal.ts';

export class Draft {
  /** What a yes writes: the last version that can be used. */
  text: string;
  /** What the editor opens, so that an edit with a slip in it is not lost. */
  #typed: string;
  #fault?: string;

  constructor(
    private readonly proposal: Proposal,
    private readonly memoryDir: string,
  ) {
    this.text = proposal.text;
    this.#typed = proposal.text;
  }

  /** The offer with these settings in it. */
  offeredIn(offer: Offer): Offer {
    const { found, notes } = this.proposal;
    const [proposed, now] = [this.#parse(this.proposal.text).settings, this.#parse(this.text).settings];
    const standing = notes.filter(({ on }) => !on || isDeepStrictEqual(proposed[on], now[on])).map(({ text }) => text);
    const isRefused = this.#typed !== this.text;
    return {
      ...offer,
      facts: [
        ...(found.length > 0 ? [['found', listOf(found)] as [string, string]] : []),
        ...describeSettings(now),
        ...(offer.facts ?? []),
      ],
      notes: [...(this.#fault ? [this.#fault] : []), ...(offer.notes ?? []), ...standing],
      ...(isRefused && { action: `Write ${MEMORY_FOLDER}/ without your last edit`, wary: true }),
      edit: (open) => this.#edit(open).then(() => this.offeredIn(offer)),
    };
  }

  async #edit(open: OpenEditor): Promise<void> {
    try {
      const status = await inTemporaryFolder('init', async (folder) => {
        const file = join(folder, 'config.yaml');
        writeFileSync(file, this.#typed);
        const status = await open(file);
        this.#typed = readSettingsText(file);
        return status;
      });
      if (status !== 0)
        throw new UsageError(`The editor ended with status ${status}. Set $EDITOR to one that is installed.`);
      configWith(this.#parse(this.#typed), this.memoryDir, HARNESS_NAMES);
      [this.text, this.#fault] = [this.#typed, undefined];
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      this.#fault = `Your edit was not taken. ${error.message}`;
    }
  }

  #parse(text: string) {
    return parseSettings(text, configPath(this.memoryDir));
  }
}
