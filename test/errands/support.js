// What scripted specialists answer.
export const proposedCard = (id, fields = {}) => ({
  id,
  title: `Build ${id}`,
  do: [`Write src/${id}.txt`],
  targets: [`src/${id}.txt`],
  gates: [{ command: `test -f src/${id}.txt` }],
  ...fields,
});

export const proposing = (cards, more = {}) => ({ result: { summary: 'In small steps.', cards, ...more } });

export const reporting = (report, more = {}) => ({ result: { summary: 'I have looked.', report, ...more } });

export const kindsOf = (project) => project.questions.map(({ kind }) => kind);

export const assignmentOf = (project, role) => project.calls.findLast((call) => call.role === role).assignment;

/** Answers the only open question. */
export const answer = (project, ...words) => project.pitwall('answer', project.questions[0].id, ...words);
