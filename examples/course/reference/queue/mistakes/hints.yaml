last_out:
  label: {en: Takes the newest number, th: นำตัวที่ใส่ล่าสุดออก}
  hint:
    en: In a queue, which number leaves first?
    th: ในคิว ตัวเลขตัวใดออกก่อน
one_too_many:
  label: {en: Holds one number too many, th: เก็บเกินไปหนึ่งตัว}
  hint:
    en: Is there room for one more when the queue holds exactly `capacity` numbers?
    th: เมื่อคิวมีตัวเลขอยู่ `capacity` ตัวพอดี ยังใส่เพิ่มได้อีกหรือไม่
shared_items:
  label: {en: All queues share one list, th: ทุกคิวใช้ลิสต์เดียวกัน}
  hint:
    en: Each queue needs a list of its own. Make it in the constructor.
    th: แต่ละคิวต้องมีลิสต์ของตัวเอง ให้สร้างลิสต์ในคอนสตรักเตอร์
