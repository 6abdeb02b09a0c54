format: 1
title: {en: Monthly payment, th: ค่างวดรายเดือน}
functions:
  monthly_payment:
    params: {amount: float, percent: float, months: int}
    returns: float
    raises: ValueError
compare: {tolerance: {absolute: 0.01}}
cases:
  - name: {en: example, th: ตัวอย่าง}
    inputs:
      - {args: [10000, 12, 6], expected: 1725.48}
      - {args: [10000, 12, 0], raises: ValueError}
    points: 0
    visible: true
  - name: {en: no interest, th: ไม่มีดอกเบี้ย}
    inputs: [{args: [1200, 0, 1], expected: 1200}, {args: [101, 0, 2], expected: 50.5}]
    points: 2
  - name: {en: impossible loan, th: เงื่อนไขที่เป็นไปไม่ได้}
    inputs:
      - {args: [1000, 5, -3], raises: ValueError}
      - {args: [1000, 0, 0], raises: ValueError}
      - {args: [1000, -0.25, 12], raises: ValueError}
    points: 2
  - name: {en: random loan, th: เงินกู้สุ่ม}
    random:
      amount: {range: 100..50000, decimals: 0}
      percent: {range: 0..24, decimals: 1}
      months: 0..60
    count: 6
    inputs_each: 5
