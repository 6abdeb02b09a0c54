format: 1
title: {en: Towers of Hanoi, th: หอคอยฮานอย}
file: hanoi
functions:
  hanoi:
    params: {n: int, source: str, target: str, spare: str}
    returns: "list[tuple[str, str]]"
    reader: read_moves
    checker: play
  minMoves:
    params: {n: int}
    returns: int
limits: {cpu_seconds: 1, memory_mb: 256}
share: [checker.py, pegs.py, picture.py]
cases:
  - name: {en: example of moves, th: ตัวอย่างการย้าย}
    function: hanoi
    args: [2, A, C, B]
    expected: [[A, B], [A, C], [B, C]]
    points: 0
    visible: true
  - name: {en: example of a count, th: ตัวอย่างการนับ}
    function: minMoves
    args: [3]
    expected: 7
    points: 0
    visible: true

  - name: {en: one disc, th: แหวนวงเดียว}
    function: hanoi
    generator: one_disc
    inputs_each: 6
    points: 1
  - name: {en: two discs, th: แหวนสองวง}
    function: hanoi
    generator: two_discs
    inputs_each: 6
    points: 1
  - name: {en: from A to C, th: จากเสา A ไปเสา C}
    function: hanoi
    generator: from_a_to_c
    inputs_each: 4
    points: 1
  - name: {en: an odd number of discs, th: จำนวนแหวนเป็นเลขคี่}
    function: hanoi
    generator: odd_towers
    inputs_each: 6
    points: 1
  - name: {en: an even number of discs, th: จำนวนแหวนเป็นเลขคู่}
    function: hanoi
    generator: even_towers
    inputs_each: 6
    points: 1
  - name: {en: nine discs, th: แหวนเก้าวง}
    function: hanoi
    generator: nine_discs
    inputs_each: 2
    points: 1
  - name: {en: ten discs, th: แหวนสิบวง}
    function: hanoi
    generator: ten_discs
    inputs_each: 2
    points: 1

  - name: {en: count for small n, th: นับเมื่อ n น้อย}
    function: minMoves
    generator: small_counts
    inputs_each: 8
    points: 1
  - name: {en: count for medium n, th: นับเมื่อ n ปานกลาง}
    function: minMoves
    generator: medium_counts
    inputs_each: 4
    points: 1
  - name: {en: count for large n, th: นับเมื่อ n มาก}
    function: minMoves
    generator: large_counts
    inputs_each: 4
    points: 1
