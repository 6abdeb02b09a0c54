# A hint goes to every program that answers as the mistake does, so where different slips give the
# same answers, one entry speaks for all of them.
blank_counted:
  label: {en: count the blank as a tile, th: นับช่องว่างเป็นแผ่นหมายเลขด้วย}
  hint:
    en: >-
      Your answer changes when the blank slides along its row, as it does when the blank is counted
      as a tile. The blank belongs to no pair in L, and its column plays no part in the rule.
    th: คำตอบของคุณเปลี่ยนเมื่อช่องว่างเลื่อนไปมาในแถวเดิม ซึ่งมักเกิดจากการนับช่องว่างเป็นแผ่นหมายเลขด้วย ตอนนับ L ต้องข้ามช่องว่าง และคอลัมน์ของช่องว่างไม่มีผลต่อคำตอบ
row_left_out:
  label: {en: leave out the blank's row, th: ไม่ได้นำแถวของช่องว่างมาคิด}
  hint:
    en: >-
      Your answer follows L alone, wherever the blank is. Check that you find the blank's row, B,
      and that it reaches the final test.
    th: คำตอบของคุณขึ้นกับ L อย่างเดียว ไม่ว่าช่องว่างจะอยู่ที่ใด ลองตรวจว่าหาแถวของช่องว่าง (B) ได้จริง และนำไปใช้ตอนตัดสินคำตอบแล้ว
opposite_answer:
  label: {en: give the opposite answer every time, th: ตอบตรงข้ามทุกกระดาน}
  hint:
    en: >-
      Every answer is the opposite of the right one, so you are close. Is the top row number 1, not
      0? Is a solvable sum even, not odd? Do you count the pairs whose earlier tile is the larger?
    th: คำตอบของคุณตรงข้ามกับที่ถูกทุกกระดาน แปลว่าใกล้ถูกแล้ว ลองตรวจว่านับแถวบนสุดเป็น 1 ไม่ใช่ 0 ตอบว่าแก้ได้เมื่อผลรวมเป็นเลขคู่ไม่ใช่เลขคี่ และนับคู่ที่แผ่นซึ่งมาก่อนมีค่ามากกว่า
column_for_row:
  label: {en: follow the blank's column instead of its row, th: ใช้คอลัมน์ของช่องว่างแทนแถว}
  hint:
    en: >-
      Your answer follows the blank's column instead of its row. Check that B is the row and is
      added in, and that you read the tiles row by row, without the blank.
    th: คำตอบของคุณเปลี่ยนตามคอลัมน์ของช่องว่างแทนที่จะเป็นแถว ลองตรวจว่า B เป็นหมายเลขแถวและถูกนำไปบวกจริง และอ่านแผ่นทีละแถวโดยข้ามช่องว่าง
fractional_row:
  label: {en: get a fraction for the blank's row, th: คำนวณแถวของช่องว่างได้เป็นทศนิยม}
  hint:
    en: >-
      You answer true only when the blank is in the first column. Print your B for a blank
      elsewhere: is it a whole number from 1 to 4?
    th: โปรแกรมของคุณตอบว่าแก้ได้เฉพาะเมื่อช่องว่างอยู่ในคอลัมน์แรก ลองพิมพ์ค่า B ตอนที่ช่องว่างอยู่คอลัมน์อื่นดูว่าเป็นจำนวนเต็ม 1 ถึง 4 หรือไม่
stops_short:
  label: {en: stop a loop one step short, th: จบลูปเร็วไปหนึ่งรอบ}
  hint:
    en: >-
      The last tile is missing from one or more of your pairs. Look at where each loop stops: are
      the last two tiles ever compared?
    th: แผ่นสุดท้ายไม่ได้ถูกเปรียบเทียบครบทุกคู่ ลองดูว่าแต่ละลูปจบที่ใด สองแผ่นสุดท้ายได้เปรียบเทียบกันหรือไม่
starts_late:
  label: {en: skip the first tile, th: ข้ามแผ่นแรก}
  hint:
    en: The first tile is missing from your pairs. Look at where each loop starts.
    th: แผ่นแรกไม่ได้ถูกเปรียบเทียบกับแผ่นอื่น ลองดูว่าแต่ละลูปเริ่มที่ดัชนีใด
neighbours_only:
  label: {en: compare only neighbouring tiles, th: เปรียบเทียบเฉพาะแผ่นที่อยู่ติดกัน}
  hint:
    en: >-
      You compare each tile only with the next one. A tile makes a pair with every tile after it:
      3 1 2 has two inversions, not one.
    th: คุณเปรียบเทียบแต่ละแผ่นกับแผ่นถัดไปเท่านั้น แต่ต้องเทียบกับทุกแผ่นที่ตามมา เช่น 3 1 2 มีคู่ผกผันสองคู่ ไม่ใช่คู่เดียว
within_rows:
  label: {en: compare tiles only within a row, th: เปรียบเทียบเฉพาะแผ่นในแถวเดียวกัน}
  hint:
    en: >-
      You count only pairs that share a row. Think of the board as one line of 15 tiles: a tile
      also comes before every tile of the rows below it.
    th: คุณนับเฉพาะคู่ที่อยู่ในแถวเดียวกัน ลองมองกระดานเป็นแถวยาว 15 แผ่น แต่ละแผ่นมาก่อนทุกแผ่นในแถวที่อยู่ถัดลงไปด้วย
lower_left_missed:
  label: {en: miss the tiles below and to the left, th: ไม่ได้เทียบกับแผ่นที่อยู่ด้านล่างซ้าย}
  hint:
    en: >-
      You never compare a tile with those below it and to its left. In a later row, which column
      should your inner loop start from?
    th: แต่ละแผ่นไม่ได้ถูกเปรียบเทียบกับแผ่นที่อยู่ด้านล่างซ้ายของมัน เมื่อขึ้นแถวใหม่ ลูปด้านในควรเริ่มที่คอลัมน์ใด
order_ignored:
  label: {en: ignore the order of the tiles, th: ตอบโดยไม่ขึ้นกับลำดับของแผ่น}
  hint:
    en: >-
      Your answer follows the blank's row alone, whatever the order of the tiles. Print your L for
      the two examples; it should be 6 and 1. Is each pair looked at once, and is the count kept?
    th: คำตอบของคุณขึ้นกับแถวของช่องว่างอย่างเดียว ไม่ว่าแผ่นจะเรียงอย่างไร ลองพิมพ์ค่า L ของสองตัวอย่าง ซึ่งควรได้ 6 และ 1 แล้วตรวจว่าดูแต่ละคู่เพียงครั้งเดียว และตัวนับไม่ถูกล้างค่าระหว่างทาง
