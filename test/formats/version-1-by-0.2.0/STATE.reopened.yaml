version: 1
project: /home/me/shop/.pitwall
landed: a8ba360820563979f449467130241346daaddafb
reopened:
  - step: S3
    card:
      digest: 24d2c31f5a585a98
      title: Step S3
      work: [ do it ]
      wording: 1015ce3caa425482
    findings:
      - { problem: "The user rejected this step as it landed: Once more." }
    summaries:
      - { role: coder, summary: The coder is done. }
    restore: 939bc9b667d466dcf65515afab3080f1665eac68
    tree: 15e0b805ca05417e14c5acac920d5c056048236c
review: |
  {"step":"S1","title":"Step S1","commit":"613ac91b3fc1c7ae53ce30b7a8a84e5823a5ab1c"}
  {"step":"S2","title":"Step S2","commit":"5e0b9b3e78631889b160d110ab475e255bce95ea","reasons":[{"kind":"set-aside","text":"Set aside, and not landed: stray.txt (out of scope)."}]}
  {"step":"S3","title":"Step S3","commit":"65b53abfd37988cde8b128e975154605c15926d9"}
  {"step":"S4","title":"Step S4","commit":"a8ba360820563979f449467130241346daaddafb"}
comments:
  - { step: S3, title: Step S3, text: Once more., sent: true }
questionsAsked: 1
