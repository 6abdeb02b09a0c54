format: 1
title: {en: Add up the orders, th: รวมยอดสั่งซื้อ}
program: {}
compare: {space: lines}
cases:
  - name: {en: example, th: ตัวอย่าง}
    argv: [orders.csv, totals.csv]
    given: {orders.csv: "tea,2\nrice,1\ntea,3\n"}
    writes: {totals.csv: "rice,1\ntea,5\n"}
    points: 0
    visible: true
  - name: {en: no such file, th: ไม่มีไฟล์}
    argv: [gone.csv, totals.csv]
    writes: [totals.csv]  # The reference leaves it unwritten, and so must every program.
    status: 2
    visible: true
  - name: {en: empty file, th: ไฟล์ว่าง}
    argv: [none.csv, out.csv]
    given: {none.csv: ""}
    writes: [out.csv]
  - name: {en: random orders, th: รายการสุ่ม}
    random:
      orders: {length: 1..9, of: [{one_of: [eggs, milk, rice, tea]}, 1..20]}
    argv: [monday.csv, out.csv]
    given: {monday.csv: "{orders:,}\n"}
    writes: [out.csv]
    count: 4
    inputs_each: 3
    points: 2
