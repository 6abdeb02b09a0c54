ties_last:
  label: {en: give a tie the worse rank, th: ให้คนที่คะแนนเท่ากันได้อันดับต่ำเกินไป}
  hint:
    en: Two students who tie for the top are both first. Does an equal score count as a higher one?
    th: ถ้าสองคนได้คะแนนสูงสุดเท่ากัน ทั้งคู่ต้องได้ที่ 1 ลองดูว่านับคนที่คะแนนเท่ากันเป็นคนที่คะแนนสูงกว่าหรือเปล่า
lowest_first:
  label: {en: rank the lowest score first, th: ให้คะแนนต่ำสุดได้ที่ 1}
  hint:
    en: Your first place goes to the lowest score. Check the comparison, and the axis that you add up.
    th: ตอนนี้คนที่คะแนนต่ำสุดได้ที่ 1 ลองตรวจเครื่องหมายเปรียบเทียบและแกนที่ใช้หาผลรวม
