format: 1
title: {en: Roll the ball into the hole, th: กลิ้งลูกบอลลงหลุม}
file: maze
functions:
  findShortestWay:
    params: {maze: "list[list[int]]", ball: "list[int]", hole: "list[int]"}
    returns: str
common_names: true
limits: {cpu_seconds: 1, memory_mb: 256}
cases:
  - name: {en: examples, th: ตัวอย่าง}
    points: 0
    visible: true
    inputs:
      - args:
          - [[0, 0, 0, 0, 0], [1, 1, 0, 0, 1], [0, 0, 0, 0, 0], [0, 1, 0, 0, 1], [0, 1, 0, 0, 0]]
          - [4, 3]
          - [0, 1]
        expected: lul
      - args:
          - [[0, 0, 0, 0, 0], [1, 1, 0, 0, 1], [0, 0, 0, 0, 0], [0, 1, 0, 0, 1], [0, 1, 0, 0, 0]]
          - [4, 3]
          - [3, 0]
        expected: impossible
      - args: [[[0, 0]], [0, 0], [0, 1]]
        expected: r
      - args: [[[0, 0], [0, 0]], [0, 0], [1, 1]]
        expected: dr
      - args: [[[0, 0, 0, 0], [0, 0, 1, 0]], [1, 0], [1, 3]]
        expected: rurd
      - args: [[[0, 0, 0, 0, 1], [0, 1, 0, 0, 0], [0, 0, 0, 0, 0]], [0, 1], [1, 2]]
        expected: rdrul

  # Each inputs_each is one whole round of its generator; a lower one leaves part of the skill out.
  - name: {en: dropping in mid-roll, th: ลงหลุมระหว่างกลิ้ง}
    generator: mid_roll
    inputs_each: 5
    points: 1
  - name: {en: no way, th: ไม่มีเส้นทาง}
    generator: no_way
    inputs_each: 6
    points: 1
  - name: {en: fewest cells against fewest moves, th: นับจำนวนช่อง ไม่ใช่จำนวนครั้งที่กลิ้ง}
    generator: cells_not_moves
    inputs_each: 8
    points: 1
  - name: {en: ties at the hole, th: ระยะเท่ากันที่หลุม}
    generator: tie_at_hole
    inputs_each: 14
    points: 1
  - name: {en: ties at a stop on the way, th: ระยะเท่ากันที่จุดหยุดระหว่างทาง}
    generator: tie_at_stop
    inputs_each: 11
    points: 1
  - name: {en: a stop first reached by a longer way, th: จุดหยุดที่เจอครั้งแรกด้วยเส้นทางที่ยาวกว่า}
    generator: overtaken_stop
    inputs_each: 12
    points: 1
  - name: {en: edges, th: ขอบตาราง}
    generator: edges
    inputs_each: 6
    points: 1
  - name: {en: narrow grids, th: ตารางแคบ}
    generator: narrow
    inputs_each: 8
    points: 1
  - name: {en: the largest size, th: ขนาดใหญ่ที่สุด}
    generator: largest
    inputs_each: 6
    points: 1
  - name: {en: mazes of any kind, th: เขาวงกตทั่วไป}
    generator: any_kind
    inputs_each: 5
    points: 1
