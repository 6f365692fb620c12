version: 1
onlyErrands: true
landed: 64ee6efc55b7ec2ca12564c40c8bb4ae046594d4
spent: { time: 1339 }
errandsGiven: 2
errands:
  - id: plan:2
    kind: plan
    text: A cart
    at: 1798272694159
    parts:
      - { role: architect, duty: plan }
    proposal:
      summary: In small steps.
      cards: |-
        ## S3 — Build S3

        **Depends on:** none
        **Target files:**
        - `src/S3.txt`

        **Do:**
        - [ ] [S3.D1] Write src/S3.txt

        ### Objective gates
        - [ ] [S3.O1] `$ test -f src/S3.txt`
      decisions: |-
        ## Cents

        Prices are cents.
conversation:
  turns:
    - { human: How is it?, main: All is well., at: 1798272693480 }
  context: { tokens: 6, window: 200000, estimated: true }
learning:
  lessons:
    - { kind: feature, role: author, bad: 1, share: 0.078 }
    - { kind: feature, role: planner, good: 1, share: 0.05 }
    - { kind: feature, role: test-writer, goodWithout: 1 }
    - { kind: feature, role: data-modeler, goodWithout: 1 }
    - { kind: feature, role: architect, goodWithout: 1 }
    - { kind: feature, role: debugger, goodWithout: 1 }
    - { kind: feature, role: historian, goodWithout: 1 }
    - { kind: feature, role: researcher, goodWithout: 1 }
    - { kind: feature, role: analyst, goodWithout: 1 }
    - { kind: feature, role: api-designer, goodWithout: 1 }
    - { kind: feature, role: concurrency, goodWithout: 1 }
  recent:
    - step: S1
      kind: feature
      called: [ author, planner ]
      passedOver: [ critic, security ]
jobs:
  - id: S2
    openedAt: 1798272688875
    branch: main
    base: 64ee6efc55b7ec2ca12564c40c8bb4ae046594d4
    baseline: green
    candidate:
      tree: ab5a5853bcf5d9fef861bf5fee5f2b82bbea1f47
      files: 1
      added: 1
      rules: b7a411da02ab4c9d
    gates: { tree: a6f73866b76600979f5f8a773a433a404d342c3c }
    briefs:
      - role: ux
        text: Export total().
        requirements: [ It sums ]
    route:
      kind: feature
      card: 934192e4b003dc91
      stages:
        - { role: ux, note: true }
        - { role: coder, repairs: true, note: true, block: ux }
        - { role: tester, note: true, revise: coder }
        - { role: author, note: true, revise: coder }
        - { role: reviewer, note: true, revise: coder }
        - { role: critic, advisory: true, note: true, revise: coder }
      reasons:
        - { role: coder, admitted: true, why: triage named it }
        - { role: reviewer, admitted: true, why: reviewer evaluates coder }
        - { role: tester, admitted: true, why: tester evaluates coder }
        - { role: ux, admitted: true, why: triage named it }
        - role: critic
          admitted: true
          optional: true
          why: critic evaluates coder; it is untried on feature tasks, so a 97% chance of helping was drawn against 20% of the cost
        - role: author
          admitted: true
          optional: true
          why: coder may trigger author; on feature tasks it has 0 for and 1 against, so a 23% chance of helping was drawn against 8% of the cost
        - role: security
          optional: true
          why: security complements tester; it is untried on feature tasks, so a 46% chance of helping was drawn against 20% of the cost, but others ranked higher
        - role: researcher
          optional: true
          why: researcher supports coder; it is untried on feature tasks, so a 45% chance of helping was drawn against 20% of the cost, but others ranked higher
        - role: debugger
          optional: true
          why: debugger supports coder; it is untried on feature tasks, so a 36% chance of helping was drawn against 20% of the cost, but others ranked higher
        - role: data-modeler
          optional: true
          why: data-modeler constrains coder; it is untried on feature tasks, so a 29% chance of helping was drawn against 20% of the cost, but others ranked higher
        - role: api-designer
          optional: true
          why: api-designer constrains coder; it is untried on feature tasks, so a 8% chance of helping was drawn against 20% of the cost
        - role: analyst
          optional: true
          why: analyst constrains coder; it is untried on feature tasks, so a 0% chance of helping was drawn against 20% of the cost
        - role: architect
          optional: true
          why: architect supports coder; it is untried on feature tasks, so a 0% chance of helping was drawn against 20% of the cost
        - role: concurrency
          optional: true
          why: concurrency augments coder; it is untried on feature tasks, so a 0% chance of helping was drawn against 20% of the cost
        - role: historian
          optional: true
          why: historian supports coder; it is untried on feature tasks, so a 0% chance of helping was drawn against 20% of the cost
        - role: planner
          optional: true
          why: planner constrains coder; feature tasks passed first time in 1 of 1 with it and 0 of 0 without, so a 0% chance of helping was drawn against 5% of the cost
        - role: test-writer
          optional: true
          why: test-writer complements coder; it is untried on feature tasks, so a 0% chance of helping was drawn against 20% of the cost
    efforts:
      - role: ux
        spent: { time: 48 }
      - role: coder
        spent: { time: 92 }
      - role: tester
        spent: { time: 100 }
      - role: author
        spent: { time: 92 }
      - role: reviewer
        spent: { time: 683 }
    council:
      role: reviewer
      card: 934192e4b003dc91
      at: 1798272690381
      sitting: critique
      members:
        - slot: { harness: scripted, model: one }
          vote: { debate: true, why: The reviewer is done. }
          draft:
            run: S2.reviewer.my454olt6cc
            result:
              verdict: pass
              summary: I have looked.
              report: Read it twice.
              handoff:
                settled: [ What the reviewer settled ]
          critique: { best: A, why: The reviewer is done., text: The reviewer is done. }
        - slot: { harness: scripted, model: two }
          failures: 2
          fault: "it failed. It exited with status 1: The service is unavailable."
          vote: { debate: true, why: The reviewer is done. }
          draft:
            run: S2.reviewer.my454onh0ae
            result:
              verdict: pass
              summary: I have looked.
              report: Read it twice.
              handoff:
                settled: [ What the reviewer settled ]
      runs: 7
      spent: { time: 683 }
    handoffs:
      - run: S2.ux.my454nd5134
        role: ux
        summary: The ux is done.
        note:
          settled: [ What the ux settled ]
        builtOn: { card: 934192e4b003dc91, candidate: a6f73866b76600979f5f8a773a433a404d342c3c }
        digest: c346f63eb7047d48
        holdsFor: ab5a5853bcf5d9fef861bf5fee5f2b82bbea1f47
      - run: S2.coder.my454nk9594
        role: coder
        summary: The coder is done.
        evidence:
          - { id: S2.D1, ref: src/S2.txt, note: See here., found: diff }
        note:
          settled: [ What the coder settled ]
        builtOn:
          card: 934192e4b003dc91
          candidate: a6f73866b76600979f5f8a773a433a404d342c3c
          handoff: c346f63eb7047d48
        digest: 3ee367d0b865ef16
        holdsFor: ab5a5853bcf5d9fef861bf5fee5f2b82bbea1f47
      - run: S2.tester.my454nt4a5b
        role: tester
        summary: The tester is done.
        note:
          settled: [ What the tester settled ]
        builtOn:
          card: 934192e4b003dc91
          candidate: ab5a5853bcf5d9fef861bf5fee5f2b82bbea1f47
          handoff: 3ee367d0b865ef16
        digest: 793757548d590c7c
        holdsFor: ab5a5853bcf5d9fef861bf5fee5f2b82bbea1f47
      - run: S2.author.my454o1123f
        role: author
        summary: The author is done.
        evidence:
          - { id: S2.R1, ref: README.md:1, note: See here., found: tree }
        note:
          settled: [ What the author settled ]
        builtOn:
          card: 934192e4b003dc91
          candidate: ab5a5853bcf5d9fef861bf5fee5f2b82bbea1f47
          handoff: 793757548d590c7c
        digest: a70d460fe3791f10
        holdsFor: ab5a5853bcf5d9fef861bf5fee5f2b82bbea1f47
    spent: { time: 1063 }
  - id: plan:2
    kind: errand
    openedAt: 1798272694791
    branch: main
    base: 64ee6efc55b7ec2ca12564c40c8bb4ae046594d4
    addedRoles: [ architect ]
    candidate: { tree: a6f73866b76600979f5f8a773a433a404d342c3c, rules: b7a411da02ab4c9d }
    spent: { time: 148 }
questionsAsked: 3
questions:
  - id: Q1
    kind: council
    step: S2
    role: reviewer
    text: |-
      The Reviewer's council needs 2 of its 2 members, and has lost 1.
      scripted two: it failed. It exited with status 1: The service is unavailable.
    options: [ retry, alone, skip, park ]
    askedAt: 1798272691674
  - id: Q2
    kind: command
    step: main:1
    text: |-
      pitwall skip S2
      Not needed.
    options: [ run, decline ]
    askedAt: 1798272693480
    argv: [ skip, S2 ]
  - id: Q3
    kind: plan
    step: plan:2
    role: architect
    text: "The Architect proposes 1 card: In small steps."
    options: [ approve, revise, drop ]
    askedAt: 1798272695530
