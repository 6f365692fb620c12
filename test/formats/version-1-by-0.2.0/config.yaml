version: 1
models:
  main:
    primary:
      harness: scripted
      model: primary
    backup:
      harness: scripted
      model: spare
gates:
  - test -f README.md
budgets:
  step:
    time: 2h
