format: 1
title: {en: A queue with a limit, th: คิวที่มีขนาดจำกัด}
file: bounded_queue
classes:
  Queue:
    init: {capacity: int}
    attributes: {capacity: int}
    methods:
      put: {params: {x: int}, returns: bool}
      get: {returns: int, raises: IndexError}
      __len__: {}
      __str__: {}
      __eq__: {}
cases:
  - name: {en: example, th: ตัวอย่าง}
    args: [2]
    calls: [[put, 5], [put, 7], [put, 9], [get], [__str__]]
    expected: [true, true, false, 5, "<7>"]
    points: 0
    visible: true
  - name: {en: random calls, th: การเรียกแบบสุ่ม}
    random: {capacity: 1..4, x: 0..9}
    calls: 1..30
    count: 10
    inputs_each: 10
