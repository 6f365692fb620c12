import { expect, test } from 'vitest';
import { parsePatch } from '../../src/base/patch.ts';

const PATCH = `diff --git a/my b/notes.md b/my b/notes.md
index 1111111..2222222 100644
--- a/my b/notes.md\t
+++ b/my b/notes.md\t
@@ -1,2 +1,2 @@
--- a rule
+++ a sum
 diff --git a/x b/x
diff --git a/old.ts b/lib/new.ts
similarity index 100%
rename from old.ts
rename to lib/new.ts
diff --git "a/say \\"hi\\".png" "b/say \\"hi\\".png"
Binary files differ
`;

test('tells files apart by their headers alone, whatever their names and lines look like', () => {
  expect(parsePatch(PATCH).map(({ path, added, removed }) => [path, added, removed])).toEqual([
    ['my b/notes.md', 1, 1],
    ['lib/new.ts', 0, 0],
    ['say "hi".png', 0, 0],
  ]);
});
