last_only:
  label: {en: keep only the last order, th: เก็บเฉพาะรายการสุดท้าย}
  hint:
    en: An item may be ordered more than once. What happens to its earlier count?
    th: สินค้าชิ้นเดียวกันอาจถูกสั่งหลายครั้ง จำนวนของครั้งก่อนหายไปไหน
unsorted:
  label: {en: leave the items unsorted, th: ไม่เรียงชื่อสินค้า}
  hint:
    en: The totals are right. In which order should the items be written?
    th: ยอดรวมถูกแล้ว แต่ควรเขียนชื่อสินค้าตามลำดับใด
