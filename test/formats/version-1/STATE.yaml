version: 1
project: /home/me/shop/.pitwall
paused: true
landed: 15ad54fd95dc6b1899ce508efce836b243c61376
backupAlways: [ tester ]
spent: { time: 978 }
jobs:
  - id: S3
    openedAt: 1798233640394
    branch: main
    base: 15ad54fd95dc6b1899ce508efce836b243c61376
    lane: 1
    baseline: green
    offered: [ security ]
    attempts: 1
    failures: [ 492e186cf9d6b461 ]
    faults: 1
    candidate:
      tree: fcead68b97f3c5a678d7b7c708d2ced0e27ce4a5
      files: 1
      added: 1
      rules: 892d6d88ae10b1f3
      blast:
        - { kind: security, path: src/auth.txt }
    gates:
      tree: fcead68b97f3c5a678d7b7c708d2ced0e27ce4a5
      results:
        - command: grep -q right src/auth.txt
          status: green
          ms: 23
          log: /home/me/.local/state/pitwall/shop-a7f597db5d/gates/S3/my3hvq4xbb0.log
        - command: test -f README.md
          status: green
          ms: 20
          log: /home/me/.local/state/pitwall/shop-a7f597db5d/gates/S3/my3hvq69e7c.log
    setAside:
      - run: S3.coder.my3hvpp2574
        role: coder
        paths: [ notes.txt ]
    handoffs:
      - run: S3.coder.my3hvpp2574
        role: coder
        summary: The coder is done.
        evidence:
          - { id: S3.D1, ref: src/auth.txt, note: See here., found: diff }
        builtOn: { card: b28a464dd1760328, candidate: d46ad264917477bf26019222f7f026d9eb73f451 }
        digest: 3bce95694c584d0b
        holdsFor: fcead68b97f3c5a678d7b7c708d2ced0e27ce4a5
    facts:
      - role: coder
        approach: The coder is done.
        observed: |-
          It exited with 1.
          Full log: /home/me/.local/state/pitwall/shop-a7f597db5d/gates/S3/my3hvpjlaf5.log
        why: "`grep -q right src/auth.txt` was red"
    notes: [ Mind the empty password ]
    message: { text: Check passwords }
    spent: { time: 480 }
questionsAsked: 2
questions:
  - id: Q1
    kind: offer
    step: S3
    role: security
    text: S3 touches src/auth.txt (security). Add a Security pass? The work goes on meanwhile.
    options: [ accept, decline ]
    askedAt: 1798233640911
  - id: Q2
    kind: model-failure
    step: S3
    role: reviewer
    text: |-
      scripted primary: it failed. Trying again at 21:21.
      It said: It exited with status 1: The service is unavailable.
      The work on S3 so far is kept (1 file).
    options: [ retry, backup, backup-always ]
    askedAt: 1798233643697
    outage:
      class: crash
      message: "It exited with status 1: The service is unavailable."
      slot: { harness: scripted, model: primary }
      setting: b8467730a4532d81
      retryAt: 1798233703697
