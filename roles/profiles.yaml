# The order of work in a step. `repairs` marks the stage that gets red gates and conflicts.
# `revise` and `block` name the stage that gets that verdict; a block that names none goes to the user.
# The tests of a `red` stage must be seen to fail. A step that comes back to a `fresh` stage starts from a clean lane.
quick:
  - { role: coder, repairs: true }

standard:
  - { role: coder, repairs: true }
  - { role: reviewer, revise: coder }
  - { role: tester, revise: coder }

critical:
  - { role: coder, repairs: true }
  - { role: reviewer, revise: coder }
  - { role: tester, revise: coder }
  - { role: security, revise: coder }

tdd:
  - { role: test-writer, red: true }
  - { role: coder, repairs: true }
  - { role: reviewer, revise: coder }
  - { role: tester, revise: coder }

workshop:
  - { role: planner, fresh: true }
  - { role: coder, repairs: true, block: planner }
  - { role: reviewer, revise: coder, block: planner }
  - { role: author, revise: planner, block: planner }

# `beside` runs a stage side by side with the one before it. With `note`, its result must carry a note for the next role.
team:
  - { role: ux, note: true }
  - { role: test-writer, note: true, block: ux }
  - { role: coder, note: true, block: ux, beside: true, repairs: true }
  - { role: qa, note: true, revise: coder }
  - { role: security, note: true, revise: coder, beside: true }
