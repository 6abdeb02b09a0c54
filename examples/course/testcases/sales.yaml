format: 1
title: {en: The best run of days, th: ช่วงที่ขายดีที่สุด}
program: {}
limits:
  cpu_seconds: 0.5
  memory_mb: 64
  python: {cpu_seconds: 1, memory_mb: 128}
  java: {cpu_seconds: 2, memory_mb: 256}
cases:
  - name: {en: example, th: ตัวอย่าง}
    stdin: |
      5 2
      3 1 4 5 2
    stdout: |
      9
    points: 0
    visible: true
  - name: {en: edges, th: กรณีขอบ}
    inputs:
      - {stdin: "1 1\n0\n"}
      - {stdin: "4 2\n9 8 1 1\n"}
      - {stdin: "4 2\n1 1 8 9\n"}
    points: 2
  - name: {en: small shop, th: ร้านเล็ก}
    random: {n: 1..10, k: 1..n, sales: {length: n, of: 0..20}}
    layout: "{n} {k}\n{sales}"
    count: 5
    inputs_each: 3
  - name: {en: large shop, th: ร้านใหญ่}
    generator: large_shop
    points: 3
    visible: false
