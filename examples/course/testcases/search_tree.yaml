format: 1
title: {en: Remove from a search tree, th: ลบค่าจากต้นไม้ค้นหา}
functions:
  remove_key: {params: {root: "tree[int]", key: int}, returns: "tree[int]"}
cases:
  - name: {en: example, th: ตัวอย่าง}
    args: [[4, 2, 6, 1, 3, 5], 4]
    expected: [5, 2, 6, 1, 3]
    points: 0
    visible: true
  - name: {en: nothing to remove, th: ไม่มีค่าให้ลบ}
    inputs: [{args: [[], 1]}, {args: [[2, 1, 4], 3]}]
    points: 2
  - name: {en: one child, th: มีลูกเดียว}
    inputs: [{args: [[3, 2, null, 1], 2]}, {args: [[1, null, 3, 2], 1]}]
    points: 2
  - name: {en: a successor with a child, th: ตัวถัดไปมีลูก}
    inputs:
      - {args: [[2, 1, 5, null, null, 3, 6, null, 4], 2]}
      - {args: [[2, 1, 3, null, null, null, 4], 2]}
    points: 2
  - name: {en: random tree, th: ต้นไม้สุ่ม}
    random: {root: {length: 1..12, of: 1..12, search: true}, key: 1..12}
    count: 4
    inputs_each: 10
