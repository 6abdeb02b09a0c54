# An illegal move has two entries: the one ending in _printed quotes the line that was read as it.
unknown_peg:
  en: "Move {number} names the peg {peg}, but the pegs are A, B and C."
  th: "การย้ายครั้งที่ {number} อ้างถึงเสา {peg} แต่เสามีเพียง A, B และ C"
same_peg:
  en: "Move {number} goes from peg {start} to the same peg."
  th: "การย้ายครั้งที่ {number} ย้ายจากเสา {start} ไปยังเสาเดิม"
same_peg_printed:
  en: "Move {number} goes from peg {start} to the same peg. It was read from the line “{line}”."
  th: "การย้ายครั้งที่ {number} ย้ายจากเสา {start} ไปยังเสาเดิม (อ่านจากบรรทัด “{line}”)"
empty_peg:
  en: "Move {number} goes from {start} to {end}, but peg {start} is empty."
  th: "การย้ายครั้งที่ {number} ย้ายจากเสา {start} ไปเสา {end} แต่เสา {start} ไม่มีแหวน"
empty_peg_printed:
  en: "Move {number} goes from {start} to {end}, but peg {start} is empty. It was read from the line “{line}”."
  th: "การย้ายครั้งที่ {number} ย้ายจากเสา {start} ไปเสา {end} แต่เสา {start} ไม่มีแหวน (อ่านจากบรรทัด “{line}”)"
larger_on_smaller:
  en: "Move {number}, from {start} to {end}, puts disc {disc} on the smaller disc {under}."
  th: "การย้ายครั้งที่ {number} จากเสา {start} ไปเสา {end} วางแหวนวงที่ {disc} ทับวงที่ {under} ซึ่งเล็กกว่า"
larger_on_smaller_printed:
  en: "Move {number}, from {start} to {end}, puts disc {disc} on the smaller disc {under}. It was read from the line “{line}”."
  th: "การย้ายครั้งที่ {number} จากเสา {start} ไปเสา {end} วางแหวนวงที่ {disc} ทับวงที่ {under} ซึ่งเล็กกว่า (อ่านจากบรรทัด “{line}”)"

wrong_peg:
  en: "The tower ends on peg {peg}, but the target is peg {target}."
  th: "แหวนทั้งหมดไปจบที่เสา {peg} แต่เสาปลายทางคือ {target}"
unfinished:
  en: "The moves end with {arrived} of the {n} discs on the target, peg {target}."
  th: "เมื่อย้ายจบ มีแหวนอยู่บนเสาปลายทาง {target} เพียง {arrived} วง จากทั้งหมด {n} วง"
too_long:
  en: "The moves are legal, but there are {moves} of them and the shortest way takes {least}."
  th: "ย้ายถูกกติกาทุกครั้ง แต่ใช้ถึง {moves} ครั้ง ขณะที่วิธีที่สั้นที่สุดใช้ {least} ครั้ง"
far_too_long:
  en: "There are more than {most} moves, and the shortest way takes {least}."
  th: "ย้ายเกิน {most} ครั้ง ขณะที่วิธีที่สั้นที่สุดใช้ {least} ครั้ง"
no_moves:
  en: "The function gave no moves: return them as a list, or print one on each line."
  th: "ฟังก์ชันไม่ได้ให้การย้ายเลย ให้คืนค่าเป็นลิสต์ หรือพิมพ์การย้ายบรรทัดละหนึ่งครั้ง"
no_move_printed:
  en: "No printed line is a move: a move has a line of its own that names just two pegs in capitals, such as “A -> C”."
  th: "ไม่มีบรรทัดใดที่อ่านเป็นการย้ายได้ การย้ายแต่ละครั้งต้องอยู่คนละบรรทัด และมีชื่อเสาเป็นตัวพิมพ์ใหญ่เพียงสองชื่อ เช่น “A -> C”"
empty_list:
  en: "The function returned an empty list; when a list is returned, printed moves are not read."
  th: "ฟังก์ชันคืนค่าเป็นลิสต์ว่าง และเมื่อคืนค่าเป็นลิสต์ ระบบจะไม่ตรวจการย้ายที่พิมพ์ออกมา"

before_illegal:
  en: "The pegs just before move {number}, which cannot be made."
  th: "เสาทั้งสามก่อนการย้ายครั้งที่ {number} ซึ่งผิดกติกา"
your_end:
  en: "Where your moves leave the discs."
  th: "ตำแหน่งแหวนเมื่อคุณย้ายจบ"
right_end:
  en: "Where the discs should end."
  th: "ตำแหน่งแหวนที่ถูกต้องเมื่อย้ายจบ"
detour:
  en: "Your move {number} leaves the shortest way."
  th: "การย้ายครั้งที่ {number} ของคุณเริ่มออกนอกวิธีที่สั้นที่สุด"
best_move:
  en: "The move that the shortest way makes here."
  th: "การย้ายตามวิธีที่สั้นที่สุด ณ จุดเดียวกัน"
past_the_end:
  en: "The tower is already in place before move {number}."
  th: "แหวนอยู่ครบที่เสาปลายทางแล้วก่อนการย้ายครั้งที่ {number}"
