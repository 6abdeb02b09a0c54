format: 1
title: {en: A Thai dictionary, th: หมวดอักษรในพจนานุกรม}
functions:
  filed_under: {params: {words: "list[str]", letter: str}, returns: "list[str]"}
compare: {order: any}
cases:
  - name: {en: example, th: ตัวอย่าง}
    args: [[กา, แมว, ไก่, นก, กา], ก]
    expected: [กา, ไก่]
    points: 0
    visible: true
  - name: {en: every leading vowel, th: สระหน้าครบทุกตัว}
    args: [[เบา, แบน, โบก, ใบ, ไบต์, กบ, อบ], บ]
    points: 2
  - name: {en: nothing to find, th: ไม่มีคำในหมวด}
    inputs: [{args: [[], ก]}, {args: [[นก, เอก], ก]}]
  - name: {en: random words, th: คำสุ่ม}
    random:
      words:
        length: 0..10
        of: {one_of: [กา, กบ, ไก่, แกง, ใกล้, มด, ม้า, แมว, เมฆ, ไม้, นก, น้ำ, เนย, โน้ต, ใน]}
      letter: {one_of: [ก, ม, น]}
    count: 7
    inputs_each: 4
