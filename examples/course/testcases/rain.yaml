format: 1
title: {en: Dry days, th: วันที่ฝนน้อย}
functions:
  dry_days: {params: {file: str, station: str, limit: int}, returns: int}
data: [june.csv, july.csv]
cases:
  - name: {en: example, th: ตัวอย่าง}
    args: [june.csv, hill, 5]
    expected: 3
    points: 0
    visible: true
  - name: {en: edges, th: กรณีขอบ}
    inputs:
      - {args: [june.csv, lake, 0], expected: 0}
      - {args: [july.csv, lake, 1000]}
      - {args: [july.csv, moon, 10], expected: 0}
    points: 2
  - name: {en: random question, th: คำถามสุ่ม}
    random:
      file: {one_of: [june.csv, july.csv]}
      station: {one_of: [hill, lake, town]}
      limit: 0..30
    count: 8
    inputs_each: 4
