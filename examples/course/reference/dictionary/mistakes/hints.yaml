first_character:
  label: {en: look only at the first character, th: ดูแค่อักขระตัวแรก}
  hint:
    en: ไก่ is filed under ก. Which character of that string comes first?
    th: คำว่า “ไก่” อยู่ในหมวด ก แต่อักขระตัวแรกของสตริงนี้คืออะไร
repeats:
  label: {en: keep repeated words, th: ไม่ตัดคำซ้ำ}
  hint:
    en: A dictionary lists a word once, however often it was given.
    th: พจนานุกรมเก็บแต่ละคำเพียงครั้งเดียว แม้คำนั้นจะซ้ำกันในลิสต์
