format: 1
title: {en: 15-puzzle, th: เกม 15 ช่อง}
file: lab7
functions:
  isBoardLegal:
    params: {b: "list[list[int]]"}
    returns: bool
limits: {cpu_seconds: 1, memory_mb: 256}
minutes: 45
# Ten yes-or-no answers cannot rule out every wrong program: a coin gets them all in 0.1% of draws.
verify: {mutant_pass_rate: 0.01}
cases:
  - name: {en: examples, th: ตัวอย่าง}
    inputs:
      - args: [[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 12, 15], [13, 14, 11, 0]]]
        expected: true
      - args: [[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 15, 14, 0]]]
        expected: false
    points: 0
    visible: true
  - name: {en: random board, th: กระดานสุ่ม}
    generator: boards
    count: 10
    points: 1
