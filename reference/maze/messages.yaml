right_way:
  en: "The right way from the ball (B) to the hole (H): {moves}, length {length}"
  th: "เส้นทางที่ถูกต้องจากลูกบอล (B) ไปยังหลุม (H): {moves} ระยะ {length} ช่อง"
right_no_way:
  en: "There is no way: the ball (B) can cover only the circled cells, never the hole (H)"
  th: "ไม่มีเส้นทาง: ลูกบอล (B) ผ่านได้เฉพาะช่องที่มีวงกลมเล็ก จึงไปไม่ถึงหลุม (H)"
your_way:
  en: "Your way: {moves}, length {length}"
  th: "เส้นทางของคุณ: {moves} ระยะ {length} ช่อง"
your_way_ties:
  en: "Your way: {moves}, length {length}, is just as short but later in the alphabet"
  th: "เส้นทางของคุณ: {moves} ระยะ {length} ช่อง สั้นเท่ากัน แต่มาทีหลังตามลำดับตัวอักษร"
your_way_misses:
  en: "Your way: {moves}, length {length}, ends outside the hole"
  th: "เส้นทางของคุณ: {moves} ระยะ {length} ช่อง แต่ลูกบอลไม่ลงหลุม"
your_way_blocked:
  en: "Your way: {moves}, length {length} until move {next}, which a wall or the edge blocks"
  th: "เส้นทางของคุณ: {moves} ไปได้ {length} ช่อง แล้วการกลิ้งครั้งที่ {next} ติดกำแพงหรือขอบ"
your_way_goes_on:
  en: "Your way: {moves}, length {length}, goes on after the ball drops on move {played}"
  th: "เส้นทางของคุณ: {moves} ระยะ {length} ช่อง ลูกบอลลงหลุมตั้งแต่การกลิ้งครั้งที่ {played} แต่คำตอบยังสั่งให้กลิ้งต่อ"
your_way_endless:
  en: "Your way: {moves}, length {length} after {played} moves, and still not in the hole"
  th: "เส้นทางของคุณ: {moves} กลิ้งไปแล้ว {played} ครั้ง ระยะ {length} ช่อง ก็ยังไม่ลงหลุม"
your_no_way:
  en: "You answered that there is no way"
  th: "คุณตอบว่าไม่มีเส้นทาง"
your_not_moves:
  en: 'Your answer is neither "impossible" nor moves made of the letters u, d, l and r'
  th: 'คำตอบของคุณไม่ใช่ "impossible" และไม่ใช่เส้นทางที่เขียนด้วยตัวอักษร u, d, l, r'
