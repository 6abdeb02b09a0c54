format: 1
title: {en: Turn a ring, th: หมุนวงแหวน}
program: {}
hand_in: [student.h]
provides: [main.cpp, ring.h]
cases:
  - {name: example, stdin: "5\n1 2 3 4 5\n2\n", stdout: "3 4 5 1 2\n", points: 0, visible: true}
  - name: forwards
    random: {n: 2..8, items: {length: n, of: 1..99}, k: 0..30}
    layout: "{n}\n{items}\n{k}\n"
    count: 3
    inputs_each: 3
  - name: backwards
    random: {n: 3..8, items: {length: n, of: 1..99}, k: -30..-1}
    layout: "{n}\n{items}\n{k}\n"
    count: 2
    inputs_each: 6
  - {name: empty, stdin: "0\n\n3\n", visible: true}
  - {name: far, stdin: "3\n1 2 3\n1000000000000\n"}
