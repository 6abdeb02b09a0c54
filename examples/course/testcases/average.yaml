format: 1
title: {en: Average score, th: คะแนนเฉลี่ย}
program: {}
compare: {tolerance: 0.0001}
limits: {cpu_seconds: 1, memory_mb: 256}
cases:
  - name: {en: example, th: ตัวอย่าง}
    stdin: |
      4
      70 80 85 100
    stdout: |
      83.75
    points: 0
    visible: true
  - name: {en: edge, th: กรณีขอบ}
    files: average/*.in
    points: 1
  - name: {en: random class, th: ห้องเรียนสุ่ม}
    generator: classes
    count: 4
    inputs_each: 2
    points: 2
