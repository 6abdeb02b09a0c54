whole_division:
  label: {en: drops the fraction, th: ตัดเศษทิ้ง}
  hint:
    en: Your answer is always whole. What does dividing one integer by another give?
    th: คำตอบเป็นจำนวนเต็มเสมอ ลองดูว่าจำนวนเต็มหารด้วยจำนวนเต็มได้ผลเป็นอะไร
rounded:
  label: {en: rounds too soon, th: ปัดเศษมากเกินไป}
  hint:
    en: Your answer is close. How many decimals does the statement ask for?
    th: คำตอบใกล้เคียงแล้ว ลองดูว่าโจทย์ต้องการทศนิยมกี่ตำแหน่ง
