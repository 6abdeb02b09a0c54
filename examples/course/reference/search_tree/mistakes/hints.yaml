left_child_lost:
  label: {en: lose the left child of the removed node, th: ทำลูกซ้ายของโหนดที่ลบหายไป}
  hint:
    en: The removed node has only a left child. What takes its place?
    th: ถ้าโหนดที่ลบมีแต่ลูกซ้าย โหนดใดต้องมาแทนที่
successor_stays:
  label: {en: copy the successor and leave it in the tree, th: คัดลอกตัวถัดไปแล้วไม่ลบตัวเดิม}
  hint:
    en: After you copy the next larger value, how many nodes hold it?
    th: หลังคัดลอกค่าถัดไปขึ้นมาแล้ว มีกี่โหนดที่เก็บค่านั้น
