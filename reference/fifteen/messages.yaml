solvable:
  en: "L + B = {L} + {B} = {total} is even, so this board can be solved."
  th: "L + B = {L} + {B} = {total} เป็นเลขคู่ กระดานนี้จึงแก้ได้"
unsolvable:
  en: "L + B = {L} + {B} = {total} is odd, so this board cannot be solved."
  th: "L + B = {L} + {B} = {total} เป็นเลขคี่ กระดานนี้จึงแก้ไม่ได้"
shares:
  en: "A tile marked +n comes before n smaller tiles, and so adds n to L."
  th: "แผ่นที่มี +n กำกับ มีแผ่นที่ค่าน้อยกว่าตามหลังอยู่ n แผ่น จึงเพิ่มค่า L อีก n"
inversions:
  en: "The inversions: each is a tile and a smaller one that comes after it."
  th: "คู่ผกผันทั้งหมด แต่ละคู่คือแผ่นหนึ่งกับแผ่นที่ค่าน้อยกว่าซึ่งตามมาทีหลัง"
