yearly_rate:
  label: {en: charge a year's interest each month, th: คิดดอกเบี้ยของทั้งปีทุกเดือน}
  hint:
    en: The percentage is for a whole year. What is the rate for one month?
    th: อัตราดอกเบี้ยที่โจทย์ให้เป็นอัตราต่อปี แล้วอัตราต่อเดือนเป็นเท่าไร
no_interest:
  label: {en: use the formula when there is no interest, th: ใช้สูตรแม้ไม่มีดอกเบี้ย}
  hint:
    en: What does the formula divide by when the interest is 0?
    th: ถ้าดอกเบี้ยเป็น 0 ตัวหารในสูตรจะมีค่าเท่าไร
