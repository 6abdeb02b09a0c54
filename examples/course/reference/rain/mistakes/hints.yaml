blank_is_zero:
  label: {en: read a missing value as 0, th: ถือว่าช่องว่างคือ 0}
  hint:
    en: An empty cell means that nobody measured the rain, not that none fell.
    th: ช่องที่ว่างหมายถึงวันนั้นไม่ได้วัด ไม่ได้แปลว่าฝนไม่ตก
at_the_limit:
  label: {en: count a day at the limit, th: นับวันที่ฝนเท่ากับเกณฑ์พอดี}
  hint:
    en: Is a day with exactly `limit` millimetres dry?
    th: วันที่ฝนตกเท่ากับ `limit` พอดี นับเป็นวันที่ฝนน้อยหรือไม่
