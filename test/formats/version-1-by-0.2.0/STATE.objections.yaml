version: 1
project: /home/me/shop/.pitwall
spent: { time: 380 }
jobs:
  - id: S1
    openedAt: 1798714208836
    branch: main
    attempts: 2
    base: 20fbde3b55e803c4054fbc5169ffe2876b30368a
    candidate:
      tree: b1cd7130b78bd67b49e44ced307d3677f55de6a1
      files: 2
      added: 2
      removed: 1
      rules: 7febd4ac69c331e2
      tests: 5d4a7b75f1c6f826
      checks:
        - id: S1.M1
          path: test/old.sh
          why: an existing test file was changed
          inStep: true
    formerTrees: [ b277da2f8ec6d697f46e444123be47a2acdb2f80 ]
    setAside:
      - run: S1.coder.mybfzzo9be1
        role: coder
        paths: [ test/old.sh ]
    writtenTests: [ test/old.sh ]
    protectedTests: [ test/old.sh ]
    summaries:
      - { role: coder, summary: The coder is done. }
    undone:
      - run: S1.coder.mybfzye83ba
        role: coder
        summary: The coder is done.
        evidence:
          - { id: S1.D1, ref: src/S1.txt, note: See here., found: diff }
        builtOn: { card: 2626bca8ba6ee726, candidate: 843ae90e46076f18653abc5f13af2e59561a128a }
        digest: 355bd1a156f5e086
        holdsFor: b1cd7130b78bd67b49e44ced307d3677f55de6a1
      - run: S1.reviewer.mybfzywq83e
        role: reviewer
        summary: The reviewer is done.
        builtOn:
          card: 2626bca8ba6ee726
          candidate: b277da2f8ec6d697f46e444123be47a2acdb2f80
          handoff: 355bd1a156f5e086
        digest: c36b3bc546b1fbbe
        holdsFor: b1cd7130b78bd67b49e44ced307d3677f55de6a1
    findings:
      - ids: [ S1.D1 ]
        ref: src/S1.txt:1
        problem: Negative totals.
        fix: Fix it.
        role: tester
    gates:
      tree: b1cd7130b78bd67b49e44ced307d3677f55de6a1
      results:
        - command: for t in test/*.sh; do sh $t || exit 1; done
          status: red
          ms: 29
          log: /home/me/.local/state/pitwall/shop-a7f597db5d/gates/S1/mybfzzlz52e.log
          excerpt: It exited with 1.
          clean: true
          memory: f55aba27b5be48e9
    card:
      digest: 2626bca8ba6ee726
      title: Step S1
      work: [ do it ]
      wording: f5558bbfb3b81b6b
    failures: [ 2468416edd964053, d0556e3d83915775 ]
    facts:
      - role: coder
        approach: The coder is done.
        observed: Negative totals.
        why: the Tester answered "fault found"
      - role: coder
        approach: ""
        observed: |-
          It exited with 1.
          Full log: /home/me/.local/state/pitwall/shop-a7f597db5d/gates/S1/mybfzzlz52e.log
        why: "`for t in test/*.sh; do sh $t || exit 1; done` was red"
      - role: coder
        approach: The coder is done.
        observed: |-
          It exited with 1.
          Full log: /home/me/.local/state/pitwall/shop-a7f597db5d/gates/S1/mybfzzlz52e.log
        why: "`for t in test/*.sh; do sh $t || exit 1; done` was red"
    objections:
      - role: tester
        trees: [ b277da2f8ec6d697f46e444123be47a2acdb2f80, b1cd7130b78bd67b49e44ced307d3677f55de6a1 ]
        findings:
          - ids: [ S1.D1 ]
            ref: src/S1.txt:1
            problem: Negative totals.
            fix: Fix it.
            role: tester
    spent: { time: 380 }
    baseline: green
questionsAsked: 1
questions:
  - id: Q1
    kind: limit
    step: S1
    text: |-
      S1 has used 2 attempts. Last time, `for t in test/*.sh; do sh $t || exit 1; done` was red.
      It exited with 1.
      Full log: /home/me/.local/state/pitwall/shop-a7f597db5d/gates/S1/mybfzzlz52e.log
    options: [ retry, release, skip, park, overrule, race ]
    askedAt: 1798714211203
    stuck: true
