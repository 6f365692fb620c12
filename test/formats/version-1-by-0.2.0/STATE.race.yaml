version: 1
project: /home/me/shop/.pitwall
spent: { time: 815 }
jobs:
  - id: S1
    openedAt: 1798716017425
    branch: main
    racer:
      number: 1
      slot: { harness: scripted, model: ada }
    base: ce9340bb3224b3e8d54fe69fd5983f3c50afa172
    lane: 1
    runs:
      - id: S1.coder.mybh2qsn14c
        role: coder
        slot: { harness: scripted, model: ada }
        startedAt: 1798716019465
        card: 2a9df15e8a12e1df
        proves: [ S1.D1 ]
        heard: []
        overtaken: false
        reason: Racer 1 starts on S1, and sees nothing of the others.
        racer: 1
    candidate: { tree: 3019c565c5b77f88e6216c0659daef7eb9f78a3b, rules: d5bac3e51f989e32 }
    gates:
      tree: 3019c565c5b77f88e6216c0659daef7eb9f78a3b
      results:
        - command: node --test
          status: green
          ms: 815
          log: /home/me/.local/state/pitwall/shop-a7f597db5d/gates/S1/mybh2pw5f3d.log
          tests: 1
    card:
      digest: 2a9df15e8a12e1df
      title: Step S1
      work: [ do it ]
      wording: f5558bbfb3b81b6b
    spent: { time: 815 }
    rivals:
      - number: 2
        racer:
          number: 2
          slot: { harness: scripted, model: bo }
        base: ce9340bb3224b3e8d54fe69fd5983f3c50afa172
        lane: 2
        runs:
          - id: S1.coder.mybh2qt6444
            role: coder
            slot: { harness: scripted, model: bo }
            startedAt: 1798716019134
            card: 2a9df15e8a12e1df
            proves: [ S1.D1 ]
            heard: []
            overtaken: false
            reason: Racer 2 starts on S1, and sees nothing of the others.
            racer: 2
        candidate: { tree: 3019c565c5b77f88e6216c0659daef7eb9f78a3b, rules: d5bac3e51f989e32 }
        trials:
          gates:
            tree: 3019c565c5b77f88e6216c0659daef7eb9f78a3b
            results:
              - command: node --test
                status: green
                ms: 815
                log: /home/me/.local/state/pitwall/shop-a7f597db5d/gates/S1/mybh2pw5f3d.log
                tests: 1
      - number: 3
        racer:
          number: 3
          slot: { harness: scripted, model: cy }
        base: ce9340bb3224b3e8d54fe69fd5983f3c50afa172
        lane: 3
        runs:
          - id: S1.coder.mybh2qt7778
            role: coder
            slot: { harness: scripted, model: cy }
            startedAt: 1798716019285
            card: 2a9df15e8a12e1df
            proves: [ S1.D1 ]
            heard: []
            overtaken: false
            reason: Racer 3 starts on S1, and sees nothing of the others.
            racer: 3
        candidate: { tree: 3019c565c5b77f88e6216c0659daef7eb9f78a3b, rules: d5bac3e51f989e32 }
        trials:
          gates:
            tree: 3019c565c5b77f88e6216c0659daef7eb9f78a3b
            results:
              - command: node --test
                status: green
                ms: 815
                log: /home/me/.local/state/pitwall/shop-a7f597db5d/gates/S1/mybh2pw5f3d.log
                tests: 1
    baseline: green
    race: { at: 1798716018879, role: coder, primary: 04b70ed5b0d0cae4 }
