// CodeMirror, set up for a lab. One view shows any of several files, each with its own undo history.
import * as cm from "../codemirror/codemirror.js";

const { Decoration, EditorState, EditorView, tags } = cm;
const GRAMMARS = { python: cm.pythonLanguage, java: cm.javaLanguage, cpp: cm.cppLanguage, c: cm.cppLanguage };
const COMMANDS = { indent: cm.indentMore, outdent: cm.indentLess, undo: cm.undo, redo: cm.redo, find: cm.openSearchPanel };
const COLOURS = cm.tagHighlighter([
  { tag: [tags.keyword, tags.processingInstruction, tags.meta], class: "keyword" },
  { tag: [tags.string, tags.character], class: "string" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom], class: "constant" },
  { tag: [tags.typeName, tags.className], class: "type" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.function(tags.definition(tags.variableName))], class: "call" },
  { tag: tags.comment, class: "comment" },
]);

const literal = (text) => text.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&");
const anyOf = (words) => new RegExp(`(?:${words.split(/\s+/).filter(Boolean).map(literal).join("|") || "(?!)"})(?!\\w)`);

// A language that a course describes has no grammar here, only its words and marks.
export function grammarOf({ lexer, syntax }) {
  if (!syntax) return GRAMMARS[lexer];
  const { comment, quotes, keywords, known_names: known } = syntax;
  const start = [
    ...(comment ? [{ regex: new RegExp(`${literal(comment)}.*`), token: "comment" }] : []),
    ...(comment === "//" ? [{ regex: /\/\*/, token: "comment", next: "comment" }] : []),
    ...quotes.map(literal).map((quote) => ({ regex: new RegExp(`${quote}(?:\\\\.|[^\\\\])*?(?:${quote}|$)`), token: "string" })),
    { regex: anyOf(keywords), token: "keyword" },
    { regex: anyOf(known), token: "atom" },
    { regex: /\d[\w.]*/, token: "number" },
    { regex: /\w+/, token: null },
    { regex: /[{[(]/, indent: true },
    { regex: /[}\])]/, dedent: true },
  ];
  const inComment = [{ regex: /.*?\*\//, token: "comment", next: "start" }, { regex: /.*/, token: "comment" }];
  const languageData = { commentTokens: { line: comment }, indentOnInput: /^\s*[}\])]$/ };
  return cm.StreamLanguage.define(cm.simpleMode({ start, comment: inComment, languageData }));
}

class Remark extends cm.WidgetType {
  constructor(mark) {
    super();
    this.mark = mark;
  }

  eq({ mark }) {
    return mark.text === this.mark.text && mark.kind === this.mark.kind;
  }

  toDOM() {
    const element = Object.assign(document.createElement("div"), { className: `remark is-${this.mark.kind}` });
    element.append(Object.assign(document.createElement("span"), { textContent: this.mark.text }));
    return element;
  }
}

// Marks follow their lines, and go when those are edited.
const setMarks = cm.StateEffect.define();
const marks = cm.StateField.define({
  create: () => [],
  update(before, { effects, changes }) {
    const given = effects.find((each) => each.is(setMarks));
    if (given || changes.empty) return given?.value ?? before;
    const kept = before.filter(({ from, to }) => !changes.touchesRange(from, to));
    return kept.map((mark) => ({ ...mark, from: changes.mapPos(mark.from), to: changes.mapPos(mark.to) }));
  },
  provide: (field) => EditorView.decorations.from(field, (all) => Decoration.set(all.flatMap((mark) => [
    Decoration.line({ class: `marked is-${mark.kind}` }).range(mark.from),
    Decoration.widget({ widget: new Remark(mark), block: true, side: 1 }).range(mark.to),
  ]), true)),
});

// Left to itself, Chrome would carry the selection's colour over as an inline style, which the content
// policy blocks.
function typeOverSelection({ inputType, data, cancelable, isComposing }, view) {
  const { state } = view;
  const { from, to, empty } = state.selection.main;
  if (inputType !== "insertText" || !data || !cancelable || isComposing || empty || state.readOnly) return false;
  const typed = () => state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  if (!state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, typed))) view.dispatch(typed());
  return true;
}

// A file keeps its state while another is shown.
export class File {
  #editor;

  constructor(editor, name, text, { grammar, readOnly = false }) {
    this.#editor = editor;
    this.name = name;
    this.readOnly = readOnly;
    this.state = EditorState.create({
      doc: text,
      extensions: [
        editor.extensions,
        grammar ?? [],
        EditorState.readOnly.of(readOnly),
        // A mixture can be an error, so code that came with tabs goes on with them.
        cm.indentUnit.of(/^\t/m.test(text) ? "\t" : "    "),
        EditorView.contentAttributes.of(() => ({ "aria-label": `${editor.label}: ${this.name}` })),
      ],
    });
  }

  get text() {
    return this.state.doc.toString();
  }

  // Undo takes it back.
  set text(text) {
    const { doc, selection } = this.state;
    const insert = this.state.toText(text);
    if (insert.eq(doc)) return;
    const anchor = Math.min(selection.main.head, insert.length);
    this.#change({ changes: { from: 0, to: doc.length, insert }, selection: { anchor }, annotations: cm.isolateHistory.of("full") });
  }

  get marks() {
    return this.state.field(marks).map((mark) => ({ ...mark, line: this.state.doc.lineAt(mark.from).number }));
  }

  // `sent` is the text that was judged. A line that differs by now is left alone.
  mark(wanted, sent) {
    const [{ doc }, then] = [this.state, this.state.toText(sent)];
    const same = ({ line }) => line <= Math.min(doc.lines, then.lines) && doc.line(line).text === then.line(line).text;
    const placed = wanted.filter(same).map((mark) => ({ ...mark, from: doc.line(mark.line).from, to: doc.line(mark.line).to }));
    this.#change({ effects: setMarks.of(placed) });
  }

  #change(change) {
    const { file, view } = this.#editor;
    if (file === this) view.dispatch({ ...change, userEvent: "load" });
    else this.state = this.state.update(change).state;
  }
}

export class Editor {
  // `edited` is told of what the student changes, and not of what a script does.
  constructor(box, { label, phrases, edited }) {
    this.label = label;
    this.extensions = [
      cm.lineNumbers(),
      cm.highlightActiveLine(),
      cm.highlightActiveLineGutter(),
      cm.highlightSpecialChars({ addSpecialChars: /[\u00a0\u200c\u200d\u2060]/ }),
      cm.history(),
      cm.indentOnInput(),
      cm.bracketMatching(),
      cm.closeBrackets(),
      cm.search({ top: true }),
      cm.highlightSelectionMatches({ minSelectionLength: 2 }),
      cm.syntaxHighlighting(COLOURS),
      marks,
      // The page has these keys, and a dropped file.
      cm.keymap.of([{ key: "Mod-Enter", run: () => true, shift: () => true }]),
      EditorView.domEventHandlers({ drop: (event) => event.dataTransfer.files.length > 0 }),
      EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      cm.keymap.of([...cm.closeBracketsKeymap, ...cm.defaultKeymap, ...cm.searchKeymap, ...cm.historyKeymap, cm.indentWithTab]),
      EditorState.phrases.of(phrases),
      EditorView.contentAttributes.of({ id: "code", "aria-describedby": "keys", tabindex: "0" }),
    ];
    this.view = new EditorView({
      parent: box,
      dispatchTransactions: (transactions, view) => {
        view.update(transactions);
        this.file.state = view.state;
        if (transactions.some((each) => each.docChanged && !each.isUserEvent("load"))) edited();
      },
    });
    // Tab passes through for someone who is only tabbing across the page, until they press another key.
    document.addEventListener("keydown", ({ key, target }) => {
      if (key === "Tab" && !box.contains(target)) this.view.setTabFocusMode(3_600_000);
    });
    for (const name of ["pointerdown", "beforeinput"]) box.addEventListener(name, () => this.view.setTabFocusMode(false));
  }

  show(file) {
    if (file === this.file) return;
    if (this.file) this.file.scroll = this.view.scrollSnapshot();
    this.file = file;
    this.view.setState(file.state);
    if (file.scroll) this.view.dispatch({ effects: file.scroll });
    else this.view.scrollDOM.scrollTo(0, 0);
  }

  select(anchor, head = anchor) {
    this.view.focus();
    this.view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
  }

  run(command) {
    this.view.focus();
    COMMANDS[command](this.view);
  }
}
