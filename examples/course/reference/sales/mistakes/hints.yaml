last_run:
  label: {en: miss the last run, th: ลืมช่วงสุดท้าย}
  hint:
    en: Is the run that ends on the last day ever compared with the best?
    th: ช่วงที่จบในวันสุดท้ายได้นำมาเทียบกับค่าที่ดีที่สุดหรือยัง
first_run:
  label: {en: miss the first run, th: ลืมช่วงแรก}
  hint:
    en: What if the first k days are the best?
    th: ถ้า k วันแรกเป็นช่วงที่ขายดีที่สุด โปรแกรมจะตอบอะไร
