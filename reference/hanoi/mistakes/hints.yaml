largest_never_moved:
  label: {en: never move the largest disc, th: ไม่ได้ย้ายแหวนวงใหญ่สุด}
  hint:
    en: >-
      You move the smaller discs out of the way and back again, but the largest disc never moves.
      What has to happen between those two steps?
    th: คุณย้ายแหวนวงที่เล็กกว่าไปพักแล้วย้ายต่อ แต่วงใหญ่สุดไม่เคยถูกย้ายเลย ระหว่างสองขั้นตอนนี้ต้องทำอะไร
target_spare_swapped:
  label: {en: swap the target and the spare, th: สลับเสาปลายทางกับเสาพัก}
  hint:
    en: >-
      Your moves are legal, but they take the tower to the spare peg. Compare the order of your
      parameters with the statement: source, target, spare.
    th: คุณย้ายถูกกติกา แต่แหวนทั้งหมดไปจบที่เสาพัก ลองเทียบลำดับพารามิเตอร์กับโจทย์ ซึ่งเรียงเป็น source, target, spare
fixed_pegs:
  label: {en: fix the peg names in the code, th: เขียนชื่อเสาตายตัวในโค้ด}
  hint:
    en: >-
      Some or all of your moves stay the same when the pegs change roles. Any peg can be the
      source, the target or the spare, so take the names from the parameters.
    th: การย้ายของคุณบางครั้งหรือทุกครั้งใช้ชื่อเสาเดิม ไม่ว่าโจทย์จะให้เสาใดทำหน้าที่ใด เสาทุกต้นเป็นได้ทั้งต้นทาง ปลายทาง และเสาพัก จึงต้องใช้ชื่อเสาจากพารามิเตอร์
no_base_case:
  label: {en: never reach a base case, th: เรียกซ้ำโดยไม่ถึงกรณีฐาน}
  hint:
    en: >-
      Your recursion never stops. Which n is small enough to answer without another call, does the
      function return there, and does every call come nearer to it?
    th: ฟังก์ชันของคุณเรียกตัวเองไม่รู้จบ ลองคิดว่า n เท่าใดจึงตอบได้ทันทีโดยไม่ต้องเรียกซ้ำ ฟังก์ชันจบที่กรณีนั้นจริงหรือไม่ และการเรียกแต่ละครั้งเข้าใกล้กรณีนั้นหรือไม่
first_call_pegs:
  label: {en: park the smaller discs on the target, th: พักแหวนวงเล็กไว้ที่เสาปลายทาง}
  hint:
    en: >-
      Your first step puts the smaller discs on the target, in the way of the largest. Where should
      they wait? Check the order of the pegs in that call.
    th: ขั้นแรกของคุณย้ายแหวนวงที่เล็กกว่าไปไว้ที่เสาปลายทาง จึงขวางวงใหญ่สุด แหวนเหล่านั้นควรไปพักที่เสาใด ลองตรวจลำดับเสาในการเรียกซ้ำครั้งแรก
second_call_pegs:
  label: {en: mix up the pegs in the second call, th: ส่งเสาผิดลำดับในการเรียกซ้ำครั้งที่สอง}
  hint:
    en: >-
      Your last step has the pegs in the wrong roles. Once the largest disc has moved, where are the
      smaller discs, and where must they go?
    th: ขั้นสุดท้ายของคุณใช้เสาผิดหน้าที่ หลังจากย้ายวงใหญ่สุดแล้ว แหวนวงที่เล็กกว่าอยู่ที่เสาใด และต้องย้ายไปเสาใด
second_call_missing:
  label: {en: stop after moving the largest disc, th: หยุดหลังจากย้ายแหวนวงใหญ่สุด}
  hint:
    en: >-
      Your moves end as soon as the largest disc has moved. The smaller discs still have to follow
      it, and those moves belong in your answer too.
    th: การย้ายของคุณจบทันทีที่ย้ายวงใหญ่สุด แต่แหวนวงที่เล็กกว่ายังต้องย้ายตามไป และการย้ายส่วนนั้นต้องอยู่ในคำตอบด้วย
one_disc_short:
  label: {en: move one disc too few, th: ย้ายแหวนขาดไปหนึ่งวง}
  hint:
    en: >-
      Your moves are right for a tower with one disc fewer. Look at where you stop: a single disc
      still needs a move.
    th: การย้ายของคุณเป็นคำตอบของกรณีที่มีแหวนน้อยกว่านี้หนึ่งวง ลองดูเงื่อนไขการหยุด แหวนวงเดียวก็ยังต้องย้ายหนึ่งครั้ง
steps_out_of_order:
  label: {en: move the largest disc at the wrong time, th: ย้ายแหวนวงใหญ่สุดผิดจังหวะ}
  hint:
    en: >-
      You have the right moves in the wrong order. The largest disc can move only while all the
      others are on the spare peg: where among your three steps is that?
    th: การย้ายของคุณครบแล้วแต่ผิดลำดับ วงใหญ่สุดจะย้ายได้ก็ต่อเมื่อวงอื่นทั้งหมดอยู่ที่เสาพัก ซึ่งตรงกับช่วงใดในสามขั้นตอนของคุณ
moves_backwards:
  label: {en: write each move backwards, th: เขียนชื่อเสาในการย้ายกลับด้าน}
  hint:
    en: Each of your moves is backwards. Name first the peg that the disc leaves, then the one it goes to.
    th: การย้ายของคุณกลับด้านทุกครั้ง ต้องระบุเสาที่หยิบแหวนออกก่อน แล้วตามด้วยเสาที่นำไปวาง
inner_moves_lost:
  label: {en: give only the largest disc's move, th: ตอบเฉพาะการย้ายแหวนวงใหญ่สุด}
  hint:
    en: >-
      Your answer is a single move, however many discs there are. The smaller discs need moves too;
      if recursive calls work them out, what becomes of the lists that those calls return?
    th: คำตอบของคุณมีการย้ายเพียงครั้งเดียว ไม่ว่าจะมีแหวนกี่วง แหวนวงที่เล็กกว่าก็ต้องย้ายด้วย ถ้าใช้การเรียกซ้ำ ลองดูว่าได้นำลิสต์ที่การเรียกเหล่านั้นคืนมาไปใช้หรือยัง
float_count:
  label: {en: count in floating point, th: คำนวณจำนวนครั้งด้วยเลขทศนิยม}
  hint:
    en: >-
      Your count passes through floating point, which keeps only about 16 digits, and the count for
      62 discs has 19. Stay with integers from start to finish.
    th: คุณคำนวณผ่านเลขทศนิยม (floating point) ซึ่งเก็บได้แม่นยำราว 16 หลัก แต่คำตอบของแหวน 62 วงมี 19 หลัก ให้ใช้จำนวนเต็มตั้งแต่ต้นจนจบ
double_recursion:
  label: {en: count too slowly for large n, th: นับช้าเกินไปเมื่อ n มาก}
  hint:
    en: >-
      Your count is right for small n but too slow for large n. If you work out the same smaller
      count twice, or count the moves one by one, each disc doubles the time. Once is enough.
    th: คุณนับถูกเมื่อ n น้อย แต่ช้าเกินไปเมื่อ n มาก ถ้าคำนวณปัญหาย่อยเดิมซ้ำสองครั้ง หรือนับการย้ายทีละครั้ง เวลาจะเพิ่มเป็นสองเท่าทุกครั้งที่แหวนเพิ่มหนึ่งวง คำนวณปัญหาย่อยครั้งเดียวก็พอ
overflow:
  label: {en: overflow a 32-bit integer, th: ใช้จำนวนเต็ม 32 บิตจนค่าล้น}
  hint:
    en: >-
      Your count overflows a 32-bit integer. It needs 64 bits at every step: check the constants,
      the casts and the variables as well as the return type.
    th: ค่าที่คุณคำนวณล้นจำนวนเต็ม 32 บิต ต้องใช้ 64 บิตทุกขั้นตอน ลองตรวจทั้งค่าคงที่ การแปลงชนิด ตัวแปร และชนิดของค่าที่คืน
count_off:
  label: {en: are off by one in the count's formula, th: ใช้สูตรนับที่คลาดไปหนึ่ง}
  hint:
    en: >-
      Your count grows at the right rate, but something in it is off by one. One, two and three
      discs take 1, 3 and 7 moves: check your starting value and what you add or subtract, and where.
    th: จำนวนครั้งของคุณเพิ่มในอัตราที่ถูกแล้ว แต่มีบางจุดคลาดไปหนึ่ง แหวน 1, 2 และ 3 วงต้องย้าย 1, 3 และ 7 ครั้ง ลองตรวจค่าเริ่มต้น และตำแหน่งที่บวกหรือลบหนึ่ง
xor_for_power:
  label: {en: use ^ for a power, th: ใช้ ^ แทนการยกกำลัง}
  hint:
    en: In Python, Java and C++, ^ is not a power but the exclusive or of the bits, so 2 ^ 3 is 1.
    th: ใน Python, Java และ C++ เครื่องหมาย ^ ไม่ใช่การยกกำลัง แต่เป็น XOR ระดับบิต เช่น 2 ^ 3 ได้ 1
