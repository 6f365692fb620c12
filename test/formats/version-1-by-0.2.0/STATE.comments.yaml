version: 1
project: /home/me/shop/.pitwall
landed: eaf33c5eca89c47da6be16797f68ad092aeff14f
spent: { time: 249 }
errandsGiven: 1
review: |
  {"step":"S1","title":"Integer cents","commit":"6dba4c63f9a305157cc6f59f13cc0c8e8ff25706","reviewed":true}
  {"step":"S2","title":"VAT numbers","commit":"4653f690a85383f75def65b44b1ddc8a8699b87d","reviewed":true}
  {"step":"S3","title":"Customer records","commit":"8701094f0d66c00d1bbcc6bed35b91f5920d2bf5","reviewed":true}
  {"step":"S4","title":"Invoice numbers","commit":"e033c99732e96fb636b313f7c916cf4178739d71","reasons":[{"kind":"attempts","text":"It took 2 attempts. The last time, the Reviewer answered \"changes requested\".","count":2}],"reviewed":true}
  {"step":"S5","title":"Discounts","commit":"b8072f880a028330f5fa5e054ef5a2a467b8f0e6","reviewed":true}
  {"step":"S6","title":"Login for customers","commit":"d294eb5d4434249fbf99323c47d8ac4747b76f21","reasons":[{"kind":"blast","text":"Blast radius (security): it touches src/auth.js."}],"reviewed":true}
  {"step":"S7","title":"Payments","commit":"da6d39a3234a92c6138caa06da4970d33c8007ca","reviewed":true}
  {"step":"S8","title":"PDF export","commit":"56cb867450374cc2056a04002b12b9a5da4478c3","reviewed":true}
  {"step":"S9","title":"Credit notes for refunds","commit":"47bf572b26e8cb617ac6ebd2f4a91d47d3ed05dc","reviewed":true}
  {"step":"S10","title":"Currencies","commit":"d8e144c1b80e063a520e047078948b19a3708af6","reviewed":true}
  {"step":"S11","title":"Reminders","commit":"0e1bebb3336650a5073ce28c3127fff748099024","reviewed":true}
  {"step":"S12","title":"Search","commit":"5e0ca2aa908f6b333b3b14a27d926c51ef50bd92","reviewed":true}
  {"step":"S13","title":"CSV export","commit":"8500dc6b972e27c17bf97721f3ebead53d141a16","reviewed":true}
  {"step":"S14","title":"Audit trail","commit":"4d0cedf73d56ba8a7cdefe290f49f00858e86432","reviewed":true}
  {"step":"S15","title":"Time zones","commit":"7a38f11602780cc145e0d54b39d988e58b9b801c","reviewed":true}
  {"step":"S16","title":"Rounding","commit":"b8590f1174f3958b8a4657570b1061e4fe35ebff","reviewed":true}
  {"step":"S17","title":"Statements","commit":"02121fd0915d1a2297781f067824f76fc7cc16dd","reviewed":true}
  {"step":"S18","title":"Late fees","commit":"d3ed7f5fce6bc174f93b4ace5dda14c63c9fe9c2","reviewed":true}
  {"step":"S19","title":"Archiving","commit":"305a117c6198268860e6c7c865febb9ef184e56d","reviewed":true}
  {"step":"S20","title":"Docs","commit":"8ad4c225388e153d2213820763d185c487030e25","reviewed":true}
  {"step":"S9","title":"Credit notes for refunds","commit":"eaf33c5eca89c47da6be16797f68ad092aeff14f","reviewed":true}
comments:
  - step: S9
    title: Credit notes for refunds
    text: Due today is not overdue.
    place:
      path: src/invoice.js
      line: 12
      code: "  return invoice.dueAt <= now;"
      on: 47bf572b26e8cb617ac6ebd2f4a91d47d3ed05dc
    sent: true
  - step: S9
    title: Credit notes for refunds
    text: Never below zero.
    place:
      path: src/refund.js
      line: 4
      code: "  invoice.paid -= cents;"
      on: 47bf572b26e8cb617ac6ebd2f4a91d47d3ed05dc
    sent: true
conversation:
  turns:
    - { human: What should I look at?, main: S9., at: 1798714665474 }
  context: { tokens: 7, window: 200000, estimated: true }
questionsAsked: 1
questions:
  - id: Q1
    kind: offer
    step: S6
    role: security
    text: S6 touches src/auth.js (security). Add a Security pass? No step waits for your answer.
    options: [ accept, decline ]
    askedAt: 1798714643872
    landed:
      branch: main
      base: b8072f880a028330f5fa5e054ef5a2a467b8f0e6
      commit: d294eb5d4434249fbf99323c47d8ac4747b76f21
