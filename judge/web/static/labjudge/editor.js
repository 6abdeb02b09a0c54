// A real textarea with unseen text, over a coloured copy. So undo, Thai input, a phone's keyboard and
// screen readers all work as they do anywhere else.
import { highlight } from "./highlight.js";

// Past these, colouring would hold up typing, and the bare textarea is shown.
const MOST_CHARACTERS = 100_000;
const MOST_LINES = 3000;

function lineElement(pieces) {
  const line = document.createElement("div");
  for (const [kind, text] of pieces) {
    line.append(kind ? Object.assign(document.createElement("span"), { className: kind, textContent: text }) : text);
  }
  return line;
}

export class Editor {
  #box;
  #copy;
  #painted = [];

  constructor(box) {
    this.#box = box;
    this.#copy = box.querySelector(".copy");
    this.area = box.querySelector("textarea");
    this.area.addEventListener("input", () => {
      this.#paint();
      this.#revealCaret();
    });
  }

  show(text, language) {
    this.language = language;
    // On a slow network the student is at work before this script is, and their caret must stay.
    if (this.area.value !== text) {
      this.area.value = text;
      this.area.setSelectionRange(0, 0);
    }
    this.#paint();
    this.#box.scrollTo(0, 0);
  }

  mark(numbers) {
    for (const line of this.#copy.querySelectorAll(".faulty")) line.classList.remove("faulty");
    for (const number of numbers) this.#copy.children[number - 1]?.classList.add("faulty");
  }

  #paint() {
    const code = this.area.value;
    const coloured = code.length <= MOST_CHARACTERS && code.split("\n").length <= MOST_LINES;
    const lines = coloured ? highlight(code, this.language) : [];
    const [old, fresh] = [this.#painted, lines.map((line) => JSON.stringify(line))];
    const shared = Math.min(old.length, fresh.length);
    let [head, tail] = [0, 0];
    while (head < shared && old[head] === fresh[head]) head++;
    while (head + tail < shared && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
    const changed = new Range();
    changed.setStart(this.#copy, head);
    changed.setEnd(this.#copy, old.length - tail);
    changed.deleteContents();
    const added = new DocumentFragment();
    added.append(...lines.slice(head, lines.length - tail).map(lineElement));
    changed.insertNode(added);
    this.#painted = fresh;
    this.#box.classList.toggle("coloured", coloured);
    this.mark([]);
    // The textarea scrolled itself to follow the caret, before the copy grew to make room.
    if (coloured) this.area.scrollTo(0, 0);
  }

  #revealCaret() {
    const before = this.area.value.slice(0, this.area.selectionEnd).split("\n");
    const line = this.#copy.children[before.length - 1];
    if (!line) return;
    const typed = new Range();
    typed.setStart(line, 0);
    let left = before.at(-1).length;
    for (const piece of line.childNodes) {
      const text = piece.firstChild ?? piece;
      if (left > 0) typed.setEnd(text, Math.min(left, text.length));
      left -= text.length;
    }
    const box = this.#box;
    const x = typed.getBoundingClientRect().width;
    const [gutter, y, room] = [this.area.offsetLeft, line.offsetTop, line.offsetHeight];
    const within = (value, least, most) => Math.min(Math.max(value, least), most);
    box.scrollLeft = within(box.scrollLeft, x + gutter + 2 * room - box.clientWidth, x - room);
    box.scrollTop = within(box.scrollTop, y + 2 * room - box.clientHeight, y - room);
  }
}
