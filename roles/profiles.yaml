# The order of work in a step. `repairs` marks the stage that gets red gates and conflicts.
# `revise` and `block` name the stage that gets that verdict; a block that names none goes to the Human.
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
