version: 1
project: /home/me/shop/.pitwall
onlyErrands: true
landed: f0cc74c6dfb198de9f5d97eafb3c06ba272a887d
spent: { time: 255 }
errandsGiven: 1
errands:
  - id: ask:1
    kind: ask
    text: Is it safe?
    at: 1798714555957
    parts:
      - { role: security, duty: audit }
    about: S1
    reports:
      - role: security
        duty: audit
        verdict: revise
        summary: I have looked.
        text: Unsafe.
        findings:
          - { problem: SQL injection., fix: Bind it }
        at: 1798714556841
        card: 774440178b208742
        saved: ADR-001
review: |
  {"step":"S1","title":"Step S1","commit":"f0cc74c6dfb198de9f5d97eafb3c06ba272a887d"}
audits:
  - role: security
    duty: audit
    verdict: revise
    summary: I have looked.
    text: Unsafe.
    findings:
      - { problem: SQL injection., fix: Bind it }
    at: 1798714556841
    card: 774440178b208742
    saved: ADR-001
    step: S1
jobs:
  - id: ask:1
    kind: errand
    openedAt: 1798714556409
    branch: main
    base: f0cc74c6dfb198de9f5d97eafb3c06ba272a887d
    candidate: { tree: 3663fb5b763a3bd0a59990b5ebb02e3b024f4f8d }
    addedRoles: [ security ]
    spent: { time: 55 }
questionsAsked: 1
questions:
  - id: Q1
    kind: findings
    step: ask:1
    role: security
    text: 'Security answered "rejected", with 1 finding: I have looked.'
    options: [ cards, dismiss ]
    askedAt: 1798714556947
