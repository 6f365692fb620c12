import { isRecord, tableAt } from '../../base/data.ts';
import { type Format, type ImportedTask, objectiveItem } from '../format.ts';
import { idFrom, isCardId } from '../ids.ts';
import { anyText, checkJson, linker, listOfObjects, name, texts } from '../json.ts';

const PRIORITY_WORDS = ['critical', 'high', 'medium', 'low'];

const stories = listOfObjects({
  id: name,
  title: name,
  description: anyText,
  acceptanceCriteria: texts,
  acceptance_criteria: texts,
  priority: anyText.transform(rankPriority),
  passes: anyText.refine((text) => /^(?:true|false|)$/i.test(text), 'must be true or false'),
  notes: anyText,
  dependsOn: texts,
  dependencies: texts,
});

export const ralph: Format = {
  name: 'ralph',
  looksLike: 'the "userStories" of a JSON object',
  recognizes: ({ json }) => isRecord(json) && 'userStories' in json,
  read({ json, file }) {
    const { userStories, branchName } = tableAt(json);
    const sorted = checkJson(stories, userStories ?? [], file, ['userStories']).sort((a, b) => a.priority - b.priority);
    const { placesOf, remarks } = linker(sorted, file);
    const waits = sorted.map((story) => placesOf([...story.dependsOn, ...story.dependencies], story.id));
    // Ralph itself goes by priority alone. Some of its ports name dependencies instead.
    const isLinked = waits.some((places) => places.length > 0);
    const tasks = sorted.map(
      (story, place): ImportedTask => ({
        id: isCardId(story.id) ? story.id : idFrom('US', story.id, place),
        key: story.id,
        title: story.title,
        status: story.passes.toLowerCase() === 'true' ? 'done' : 'open',
        after: isLinked ? waits[place] : undefined,
        goal: story.description,
        notes: story.notes,
        items: [...story.acceptanceCriteria, ...story.acceptance_criteria].map(objectiveItem),
      }),
    );
    // Each feature gets a new branch and the same file, with its stories numbered from the start again.
    return { tasks, remarks, part: anyText.parse(branchName) };
  },
};

/** 1, "P1" and "high" come before 2, "P2" and "medium". A story with no priority comes last. */
function rankPriority(priority: string): number {
  const word = PRIORITY_WORDS.indexOf(priority.toLowerCase());
  return Number(/-?\d+(?:\.\d+)?/.exec(priority)?.[0] ?? (word === -1 ? Number.MAX_SAFE_INTEGER : word));
}
