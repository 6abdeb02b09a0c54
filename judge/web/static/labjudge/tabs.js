// The files of one language as tabs over the editor: the student's own, then those that the lab provides.
import { Editor, File, grammarOf } from "./editor.js";

const [bar, box, dialog, nameField] = ["files", "editor", "naming", "file-name"].map((id) => document.getElementById(id));
const made = (tag, properties) => Object.assign(document.createElement(tag), properties);
const fill = (text, values) => text.replace(/\{(\w+)\}/g, (_all, name) => values[name]);
const ending = (name) => name.slice(name.lastIndexOf(".")).toLowerCase();
const NAME = /^(?:[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .-]*\/)*[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .-]*\.(?!zip$|ipynb$)\w{1,20}$/iu;
const DATA = [".txt", ".csv", ".tsv", ".json", ".md", ".in", ".dat"];

export class Tabs {
  #data;
  #edited;
  #languages = new Map();
  #now;

  // `data` is the page's. `edited` is told of each change that the student makes.
  constructor(data, edited) {
    this.#data = data;
    this.#edited = edited;
    box.replaceChildren();
    box.role = "tabpanel";
    this.editor = new Editor(box, { label: data.words.code, phrases: data.phrases, edited: () => this.#changed() });
    bar.addEventListener("keydown", (event) => {
      const all = this.#all();
      const at = all.indexOf(this.editor.file);
      const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % all.length, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      this.#open(all.at(next));
    });
  }

  get files() {
    return this.#now.own.map((file) => [file.name, file.text]);
  }

  // A file that has the same name as before keeps its undo history.
  show(language, files) {
    if (!this.#languages.has(language)) {
      const about = this.#data.languages[language];
      const grammar = grammarOf(about);
      const provided = about.provided.map(([name, text]) => new File(this.editor, name, text, { grammar, readOnly: true }));
      this.#languages.set(language, { about, grammar, provided, own: [] });
    }
    const now = (this.#now = this.#languages.get(language));
    const lacking = now.about.starter.filter(([part]) => now.about.parts.includes(part) && !files.some(([name]) => isFor(name, part)));
    now.own = [...files, ...lacking].map(([name, text]) => {
      const known = now.own.find((file) => file.name === name);
      return known ? Object.assign(known, { text }) : this.#file(name, text);
    });
    this.#open(this.#all().includes(now.shown) ? now.shown : now.own[0]);
  }

  // `sent` has the files as they were judged.
  mark(marks, sent) {
    for (const file of this.#now.own) {
      const [, text = ""] = sent.find(([name]) => name === file.name) ?? [];
      file.mark(marks.filter((mark) => (sent.length === 1 && this.#now.own.length === 1) || isFor(file.name, mark.file)), text);
    }
    this.#draw();
  }

  async add() {
    if (this.#now.own.length >= this.#data.mostFiles) return alert(this.#data.words.many);
    const name = await this.#askName(this.#data.words.newFile);
    if (!name) return;
    this.#now.own.push(this.#file(name, ""));
    this.#open(this.#now.own.at(-1));
    this.editor.view.focus();
    this.#changed();
  }

  async rename() {
    const { file } = this.editor;
    file.name = (await this.#askName(this.#data.words.rename, file)) ?? file.name;
    this.editor.view.dispatch({});
    this.#changed();
  }

  remove() {
    const { file } = this.editor;
    if (file.text.trim() && !confirm(fill(this.#data.words.remove, { file: file.name }))) return;
    this.#now.own = this.#now.own.filter((each) => each !== file);
    this.#open(this.#now.own[0]);
    this.editor.view.focus();
    this.#changed();
  }

  #all() {
    return [...this.#now.own, ...this.#now.provided];
  }

  #file(name, text) {
    return new File(this.editor, name, text, { grammar: DATA.includes(ending(name)) ? null : this.#now.grammar });
  }

  #changed() {
    this.#draw();
    this.#edited();
  }

  #open(file) {
    this.editor.show((this.#now.shown = file));
    this.#draw();
  }

  #draw() {
    const { own, about } = this.#now;
    const { file: shown } = this.editor;
    const { words } = this.#data;
    const look = JSON.stringify(this.#all().map((file) => [file.name, file === shown, file.marks.map((mark) => mark.line + mark.text)]));
    if (look === bar.look) return;
    bar.look = look;
    const focused = bar.contains(document.activeElement);
    bar.replaceChildren(...this.#all().map((file, index) => {
      const tab = made("button", { type: "button", role: "tab", id: `file-${index}`, tabIndex: file === shown ? 0 : -1 });
      Object.assign(tab, { ariaSelected: file === shown, onclick: () => this.#open(file) });
      tab.setAttribute("aria-controls", box.id);
      if (file === shown) box.setAttribute("aria-labelledby", tab.id);
      if (file.readOnly) tab.append(document.getElementById("lock").content.cloneNode(true));
      tab.append(file.name);
      const [mark] = file.marks;
      if (mark) tab.className = `is-${mark.kind}`;
      if (file.readOnly || mark) tab.title = file.readOnly ? words.provided : words.marked;
      return tab;
    }));
    const tab = bar.querySelector("[aria-selected=true]");
    bar.scrollLeft = Math.min(tab.offsetLeft, Math.max(bar.scrollLeft, tab.offsetLeft + tab.offsetWidth - bar.clientWidth));
    if (focused) tab.focus();
    const needed = about.parts.length ? about.parts.some((part) => isFor(shown.name, part)) : shown === own[0];
    document.getElementById("own-file").hidden = shown.readOnly || needed;
    box.classList.toggle("read-only", shown.readOnly);
    box.dataset.note = shown.readOnly ? words.provided : "";
    document.getElementById("marks").replaceChildren(...own.flatMap((file) => file.marks.map((mark, index) => {
      const textContent = fill(words.line, { file: file.name, line: mark.line });
      const link = made("button", { type: "button", className: `link is-${mark.kind}`, textContent, title: mark.text });
      link.onclick = () => {
        this.#open(file);
        this.editor.select(file.marks[index].to);
      };
      return link;
    })));
  }

  #askName(title, file) {
    const { words } = this.#data;
    const others = this.#all().filter((each) => each !== file).map((each) => each.name.toLowerCase());
    const example = `helper${ending(this.#now.own[0].name)}`;
    dialog.querySelector("h2").textContent = title;
    Object.assign(nameField, { value: file?.name ?? "", placeholder: example });
    nameField.oninput = () => {
      const name = nameField.value.trim().normalize();
      const taken = others.includes(name.toLowerCase()) ? words.taken : "";
      nameField.setCustomValidity(NAME.test(name) ? taken : fill(words.badName, { file: example }));
    };
    nameField.oninput();
    dialog.returnValue = "";
    dialog.showModal();
    return new Promise((answer) => {
      dialog.onclose = () => answer(dialog.returnValue ? nameField.value.trim().normalize() : null);
    });
  }
}

// The judge names a file from the folder of the main one.
const isFor = (name, judged) => `/${name}`.toLowerCase().endsWith(`/${judged}`.toLowerCase());
