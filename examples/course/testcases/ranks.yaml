format: 1
title: {en: Ranks without sorting, th: หาอันดับโดยไม่เรียงข้อมูล}
functions:
  ranks: {params: {scores: "array[array[int]]"}, returns: "array[array[int]]"}
packages: [numpy]
rules: {forbid: [sorted, sort, argsort, loops]}
cases:
  - name: {en: example, th: ตัวอย่าง}
    args: [[[7, 5], [9, 5], [8, 2]]]
    expected: [[3, 1], [1, 1], [2, 3]]
    points: 0
    visible: true
  - name: {en: ties, th: คะแนนเท่ากัน}
    inputs: [{args: [[[4], [4], [4]]]}, {args: [[[9, 0], [6, 0], [6, 10], [1, 10]]]}]
    points: 2
  - name: {en: random class, th: ห้องเรียนสุ่ม}
    random: {scores: {length: 1..8, of: {length: 1..4, of: 0..10}}}
    count: 8
    inputs_each: 3
