empty_ring:
  label: {en: Divides by an empty ring's size, th: หารด้วยขนาดของวงแหวนว่าง}
  hint:
    en: What is `k % size()` when the ring is empty?
    th: "`k % size()` มีค่าเท่าใดเมื่อวงแหวนว่าง"
only_forwards:
  label: {en: Ignores the sign of k, th: ไม่สนใจเครื่องหมายของ k}
  hint:
    en: A negative `k` turns the ring the other way.
    th: ถ้า `k` ติดลบ วงแหวนจะหมุนไปอีกทาง
