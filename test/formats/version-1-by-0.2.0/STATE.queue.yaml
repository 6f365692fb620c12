version: 1
project: /home/me/shop/.pitwall
queue:
  quickest:
    - { command: sh gate.sh, ms: 16 }
spent: { time: 13804 }
jobs:
  - id: S1
    openedAt: 1798716188026
    branch: main
    base: 19f218c252e9d08491ee03f55de7862a6fc18a60
    lane: 1
    candidate:
      tree: 7c7ad037e9f4187e2ac8b5857c9d329d632d731b
      files: 1
      added: 1
      rules: d33c4b4142e3ffc2
    formerTrees: [ 7c7ad037e9f4187e2ac8b5857c9d329d632d731b ]
    summaries:
      - { role: coder, summary: The coder is done. }
    handoffs:
      - run: S1.coder.mybh6dzh7cd
        role: coder
        summary: The coder is done.
        evidence:
          - { id: S1.D1, ref: src/S1.txt, note: See here., found: diff }
        builtOn: { card: ed578315d885ac6d, candidate: fec9209db4da631c43e6e0d1df1a8391f194c789 }
        digest: f04b0a122587aa3a
        holdsFor: 7c7ad037e9f4187e2ac8b5857c9d329d632d731b
    gates:
      tree: 7c7ad037e9f4187e2ac8b5857c9d329d632d731b
      results:
        - command: sh gate.sh
          status: green
          ms: 5224
          log: /home/me/.local/state/pitwall/shop-a7f597db5d/gates/S1/mybh6eyb843.log
          clean: true
          memory: f4fa175d5afb5ffc
    card:
      digest: ed578315d885ac6d
      title: Step S1
      work: [ do it ]
      wording: f5558bbfb3b81b6b
    spent: { time: 5324 }
    baseline: green
    queued:
      ticket: 1
      stack:
        id: 7c7ad037e9f4187e2ac8b5857c9d329d632d731b
        of: 7c7ad037e9f4187e2ac8b5857c9d329d632d731b
        base: 19f218c252e9d08491ee03f55de7862a6fc18a60
        tree: 7c7ad037e9f4187e2ac8b5857c9d329d632d731b
    gaveUpLane: true
  - id: S2
    openedAt: 1798716188255
    branch: main
    base: 19f218c252e9d08491ee03f55de7862a6fc18a60
    lane: 2
    candidate:
      tree: 901f122150f8325f872f9e98bed480a0a5181bf1
      files: 1
      added: 1
      rules: eeecf4c52be9bde6
    trials:
      queue:
        tree: b66b4c4a9dde00bcf1a7f5cf5e41d8f94fb0f42d
        results:
          - command: sh gate.sh
            status: green
            ms: 1080
            log: /home/me/.local/state/pitwall/shop-a7f597db5d/gates/S2/mybh6i48b5a.log
            clean: true
            memory: 26e228c0d6472e75
    summaries:
      - { role: coder, summary: The coder is done. }
    handoffs:
      - run: S2.coder.mybh6dzmb30
        role: coder
        summary: The coder is done.
        evidence:
          - { id: S2.D1, ref: src/S2.txt, note: See here., found: diff }
        builtOn: { card: 327143b539a76b4a, candidate: fec9209db4da631c43e6e0d1df1a8391f194c789 }
        digest: 63ccdf65c27ac2e0
        holdsFor: 901f122150f8325f872f9e98bed480a0a5181bf1
    gates: { tree: fec9209db4da631c43e6e0d1df1a8391f194c789 }
    card:
      digest: 327143b539a76b4a
      title: Step S2
      work: [ do it ]
      wording: c0bcaa989f9d0604
    spent: { time: 3212 }
    baseline: green
    queued:
      ticket: 2
      stack:
        id: b66b4c4a9dde00bcf1a7f5cf5e41d8f94fb0f42d
        of: 901f122150f8325f872f9e98bed480a0a5181bf1
        on: 7c7ad037e9f4187e2ac8b5857c9d329d632d731b
        base: 0974aff179a1b995f2c410edfb7613451c158afb
        tree: b66b4c4a9dde00bcf1a7f5cf5e41d8f94fb0f42d
        steps: [ S1 ]
    gaveUpLane: true
  - id: S3
    openedAt: 1798716188482
    branch: main
    base: 19f218c252e9d08491ee03f55de7862a6fc18a60
    lane: 3
    candidate:
      tree: 72c76dd944b524176dc9c12ba955063560adc4ce
      files: 1
      added: 1
      rules: 9bcb753ec4ee609a
    trials:
      queue:
        tree: 3b86fb8d2cf5977d117c85458aeb730ec175d418
        results:
          - command: sh gate.sh
            status: green
            ms: 156
            log: /home/me/.local/state/pitwall/shop-a7f597db5d/gates/S3/mybh6iwa135.log
            clean: true
            memory: 98f5824290d7104c
    summaries:
      - { role: coder, summary: The coder is done. }
    handoffs:
      - run: S3.coder.mybh6dzqd2e
        role: coder
        summary: The coder is done.
        evidence:
          - { id: S3.D1, ref: src/S3.txt, note: See here., found: diff }
        builtOn: { card: 9e8d896a85b66f51, candidate: fec9209db4da631c43e6e0d1df1a8391f194c789 }
        digest: 2b6709415ffeab7d
        holdsFor: 72c76dd944b524176dc9c12ba955063560adc4ce
    gates: { tree: fec9209db4da631c43e6e0d1df1a8391f194c789 }
    card:
      digest: 9e8d896a85b66f51
      title: Step S3
      work: [ do it ]
      wording: 69d62f3c74268b1e
    spent: { time: 5268 }
    baseline: green
    queued:
      ticket: 3
      stack:
        id: 3b86fb8d2cf5977d117c85458aeb730ec175d418
        of: 72c76dd944b524176dc9c12ba955063560adc4ce
        on: b66b4c4a9dde00bcf1a7f5cf5e41d8f94fb0f42d
        base: 96f97a1a612b9a6755da0fd9e29183b1bce26a6c
        tree: 3b86fb8d2cf5977d117c85458aeb730ec175d418
        steps: [ S1, S2 ]
    gaveUpLane: true
