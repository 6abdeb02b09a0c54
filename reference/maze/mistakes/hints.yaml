rolls_over_hole:
  label: {en: roll over the hole, th: ให้ลูกบอลกลิ้งข้ามหลุม}
  hint:
    en: Your ball drops only when a wall stops it on the hole. What should happen when it crosses the hole in the middle of a roll?
    th: ลูกบอลของคุณลงหลุมเฉพาะเมื่อหยุดตรงหลุมพอดี ถ้ากลิ้งผ่านหลุมระหว่างทาง ควรเกิดอะไรขึ้น
one_cell_a_move:
  label: {en: move one cell at a time, th: ขยับลูกบอลทีละช่อง}
  hint:
    en: Your ball can stop and turn at every cell. How far does one move take it before it may turn?
    th: ลูกบอลของคุณหยุดและเลี้ยวได้ทุกช่อง ลองอ่านโจทย์อีกครั้งว่าการกลิ้งหนึ่งครั้งต้องไปถึงไหนจึงจะเลี้ยวได้
fewest_moves:
  label: {en: count moves instead of cells, th: นับจำนวนครั้งที่กลิ้งแทนจำนวนช่อง}
  hint:
    en: You find a way with the fewest moves, but the lab asks for the fewest cells. Can several short rolls beat one long one?
    th: คุณได้เส้นทางที่กลิ้งน้อยครั้งที่สุด แต่โจทย์ต้องการเส้นทางที่ผ่านช่องน้อยที่สุด การกลิ้งสั้น ๆ หลายครั้งอาจสั้นกว่าการกลิ้งยาวครั้งเดียวได้หรือไม่
length_ignored:
  label: {en: put the alphabet before the length, th: ดูลำดับตัวอักษรก่อนระยะทาง}
  hint:
    en: Your way is chosen by its letters, however long it is. Which should decide first, the cells covered or the alphabet?
    th: เส้นทางของคุณถูกเลือกตามลำดับตัวอักษรโดยไม่ดูว่ายาวเท่าไร ระหว่างจำนวนช่องกับลำดับตัวอักษร ควรใช้อะไรตัดสินก่อน
extra_cell:
  label: {en: count one cell too many in each roll, th: นับเกินหนึ่งช่องทุกครั้งที่กลิ้ง}
  hint:
    en: Each of your rolls costs one cell too many, so ways with many moves lose. Trace a roll of one cell. What length do you add?
    th: การกลิ้งแต่ละครั้งของคุณนับเกินมาหนึ่งช่อง เส้นทางที่กลิ้งหลายครั้งจึงเสียเปรียบ ลองไล่โค้ดกรณีที่กลิ้งไปช่องเดียว แล้วดูว่าระยะเพิ่มขึ้นเท่าไร
counts_past_hole:
  label: {en: count cells beyond the hole, th: นับช่องที่เลยหลุมไปด้วย}
  hint:
    en: Your last roll is measured all the way to the wall. Where does the ball really end, and which cells should count?
    th: คุณนับระยะของการกลิ้งครั้งสุดท้ายไปจนถึงกำแพง จริง ๆ แล้วลูกบอลหยุดที่ไหน และควรนับถึงช่องใด
first_hole_found:
  label: {en: choose a way without weighing its last roll, th: เลือกเส้นทางโดยไม่ดูระยะของการกลิ้งครั้งสุดท้าย}
  hint:
    en: The length of the last roll plays no part in your choice, yet that roll may be long. Do you count it, and could a better way still be waiting when you first reach the hole?
    th: ระยะของการกลิ้งครั้งสุดท้ายไม่มีผลต่อคำตอบของคุณเลย ทั้งที่อาจยาวมาก คุณนับระยะนี้ด้วยหรือไม่ และตอนที่ถึงหลุมครั้งแรก อาจยังมีเส้นทางที่ดีกว่ารออยู่หรือเปล่า
visited_too_early:
  label: {en: mark a stop as visited too early, th: ทำเครื่องหมายว่าเคยผ่านจุดหยุดเร็วเกินไป}
  hint:
    en: You keep the first way that you see to each stop. A shorter one can turn up later. When is a stop's way really final?
    th: คุณเก็บเฉพาะเส้นทางแรกที่เจอของแต่ละจุดหยุด แต่เส้นทางที่สั้นกว่าอาจมาทีหลัง เมื่อไรจึงจะสรุปได้ว่าเส้นทางของจุดนั้นดีที่สุดแล้ว
stale_entry:
  label: {en: use a queue entry that is out of date, th: ใช้ข้อมูลเก่าที่ค้างอยู่ในคิว}
  hint:
    en: After a stop gets a shorter way, you go on from it with the new length but the old moves. Do the length and the moves always come from the same way?
    th: เมื่อจุดหยุดได้เส้นทางที่สั้นกว่าเดิม คุณค้นต่อด้วยระยะใหม่แต่ยังใช้ลำดับการกลิ้งเก่า ลองตรวจว่าระยะกับลำดับการกลิ้งมาจากเส้นทางเดียวกันเสมอหรือไม่
ties_not_alphabetical:
  label: {en: do not break ties by the alphabet, th: ไม่ใช้ลำดับตัวอักษรตัดสินเมื่อระยะเท่ากัน}
  hint:
    en: Your ways are as short as can be, but not always the first in alphabetical order. What do you do when a second way reaches a cell with the same length?
    th: เส้นทางของคุณสั้นที่สุดแล้ว แต่บางครั้งไม่ใช่เส้นทางแรกตามลำดับพจนานุกรม โค้ดของคุณทำอย่างไรเมื่อมีอีกเส้นทางมาถึงช่องเดิมด้วยระยะเท่ากัน
ties_only_at_hole:
  label: {en: break ties only at the hole, th: ตัดสินกรณีระยะเท่ากันเฉพาะที่หลุม}
  hint:
    en: You choose well between equal ways that meet at the hole. Two equal ways can also meet at a stop before it. Which one do you keep there?
    th: คุณเลือกถูกเมื่อเส้นทางที่ยาวเท่ากันมาพบกันที่หลุม แต่สองเส้นทางอาจพบกันที่จุดหยุดระหว่างทางก็ได้ ที่จุดนั้นคุณเก็บเส้นทางใดไว้
assumes_square:
  label: {en: confuse the height and the width, th: ใช้จำนวนแถวกับจำนวนคอลัมน์สับสนกัน}
  hint:
    en: Your program is right only when the maze is square. Which size bounds a row number, and which a column number?
    th: โปรแกรมของคุณถูกเฉพาะเมื่อตารางเป็นจัตุรัส ลองตรวจว่าเลขแถวและเลขคอลัมน์ต้องเทียบกับขนาดด้านใด
first_line_left_out:
  label: {en: leave out row 0 and column 0, th: ไม่นับแถว 0 และคอลัมน์ 0}
  hint:
    en: Your ball never rolls in the top row or the left column. What is the smallest index that is still inside the maze?
    th: ลูกบอลของคุณไม่เคยกลิ้งเข้าแถวบนสุดหรือคอลัมน์ซ้ายสุดเลย ดัชนีที่น้อยที่สุดที่ยังอยู่ในตารางคือเท่าไร
letters_mixed_up:
  label: {en: give the directions the wrong letters, th: จับคู่ตัวอักษรกับทิศผิด}
  hint:
    en: You find a shortest way but spell it with the wrong letters. For each of u, d, l and r, does the row or the column change, and does it grow or shrink?
    th: คุณหาเส้นทางที่สั้นที่สุดได้ แต่ใช้ตัวอักษรไม่ตรงกับทิศ ลองตรวจทีละตัวว่า u, d, l, r เปลี่ยนเลขแถวหรือเลขคอลัมน์ และเพิ่มหรือลด
no_way_unanswered:
  label: {en: 'do not answer "impossible"', th: 'ไม่ตอบ "impossible" เมื่อไม่มีเส้นทาง'}
  hint:
    en: You are right whenever there is a way. What does the lab ask you to return when the search ends without reaching the hole?
    th: คุณตอบถูกทุกครั้งที่มีเส้นทาง แต่ถ้าค้นจนหมดแล้วยังไม่ถึงหลุม โจทย์ให้คืนค่าอะไร
