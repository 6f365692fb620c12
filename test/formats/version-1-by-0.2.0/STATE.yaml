version: 1
project: /home/me/shop/.pitwall
paused: true
landed: cf85f928a05be708b4a3bc7eba2efd087400d907
backupAlways: [ tester ]
spent: { time: 487 }
doubts:
  - { step: S1, title: Step S1, role: reviewer, text: Nothing reads this file yet. }
review: |
  {"step":"S1","title":"Step S1","commit":"cf85f928a05be708b4a3bc7eba2efd087400d907"}
jobs:
  - id: S3
    openedAt: 1798710634773
    branch: main
    attempts: 1
    base: cf85f928a05be708b4a3bc7eba2efd087400d907
    lane: 1
    candidate:
      tree: 23844d1a5c46b266dd7ae140f48fb53966565c44
      files: 1
      added: 1
      rules: e47ba83e93693b38
      blast:
        - { kind: security, path: src/auth.txt }
    setAside:
      - run: S3.coder.mybdve0m9d0
        role: coder
        paths: [ notes.txt ]
      - run: S3.coder.mybdvh14ee3
        role: coder
        paths: [ notes.txt ]
    summaries:
      - { role: coder, summary: The coder is done. }
    handoffs:
      - run: S3.coder.mybdvh14ee3
        role: coder
        summary: The coder is done.
        evidence:
          - { id: S3.D1, ref: src/auth.txt, note: See here., found: diff }
        builtOn: { card: b28a464dd1760328, candidate: 23844d1a5c46b266dd7ae140f48fb53966565c44 }
        digest: 262ba5f3c61f1f00
        holdsFor: 23844d1a5c46b266dd7ae140f48fb53966565c44
    heard: [ 0f05c4307f494ad2 ]
    message: { text: Check passwords }
    gates:
      tree: 23844d1a5c46b266dd7ae140f48fb53966565c44
      results:
        - command: grep -q right src/auth.txt
          status: green
          ms: 22
          log: /home/me/.local/state/pitwall/shop-a7f597db5d/gates/S3/mybdvi2o6e4.log
          clean: true
        - command: test -f README.md
          status: green
          ms: 17
          log: /home/me/.local/state/pitwall/shop-a7f597db5d/gates/S3/mybdvi4t4be.log
          clean: true
    faults: 1
    outage: { question: Q3, role: reviewer }
    card:
      digest: b28a464dd1760328
      title: Log in
      work: [ check the password ]
      wording: e84ffc0ded41998a
    failures: [ 492e186cf9d6b461 ]
    facts:
      - role: coder
        approach: The coder is done.
        observed: |-
          It exited with 1.
          Full log: /home/me/.local/state/pitwall/shop-a7f597db5d/gates/S3/mybdvdsfe50.log
        why: "`grep -q right src/auth.txt` was red"
      - role: coder
        approach: The coder is done.
        observed: ""
        why: the user refused the change to notes.txt
    spent: { time: 893 }
    baseline: green
    offered: [ security ]
    scopeRefused: [ notes.txt ]
questionsAsked: 3
questions:
  - id: Q1
    kind: offer
    step: S3
    role: security
    text: S3 touches src/auth.txt (security). Add a Security pass? The work goes on meanwhile.
    options: [ accept, decline ]
    askedAt: 1798710635949
  - id: Q3
    kind: model-failure
    step: S3
    role: reviewer
    text: |-
      scripted primary: it failed. Trying again at 09:51.
      It said: It exited with status 1: The service is unavailable.
      The work on S3 so far is kept (1 file).
    options: [ retry, backup, backup-always ]
    askedAt: 1798710644257
    outage:
      class: crash
      message: "It exited with status 1: The service is unavailable."
      slot: { harness: scripted, model: primary }
      setting: b8467730a4532d81
      retryAt: 1798710704257
