// Indentation in the editor.
import { grammar } from "./highlight.js";

const STEP = "    ";

// execCommand is the only way to change a textarea that Undo can take back.
export function replaceText(area, start, end, text) {
  if (area.value.slice(start, end) === text) return;
  area.focus();
  area.setSelectionRange(start, end);
  if (!document.execCommand(text ? "insertText" : "delete", false, text)) {
    area.setRangeText(text, start, end, "end");
    area.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

const lineStart = (area) => area.value.slice(0, area.selectionStart).lastIndexOf("\n") + 1;
const typed = (area) => area.value.slice(lineStart(area), area.selectionStart);
// A mixture can be an error, so code that came with tabs goes on with them.
const step = (area) => (/^\t/m.test(area.value) ? "\t" : STEP);
const outdented = (text) => text.replace(/^(?:\t| {1,4})/gm, "");

export function indent(area, backwards) {
  const { selectionStart: from, selectionEnd: to, value } = area;
  if (from === to && !backwards) {
    const blank = step(area);
    return replaceText(area, from, to, blank.slice(typed(area).length % blank.length));
  }
  const start = lineStart(area);
  const end = `${value}\n`.indexOf("\n", to > from ? to - 1 : to);
  const old = value.slice(start, end);
  const text = backwards ? outdented(old) : old.replace(/^(?=.)/gm, step(area));
  replaceText(area, start, end, text);
  const caret = Math.max(start, from + text.length - old.length);
  area.setSelectionRange(from === to ? caret : start, from === to ? caret : start + text.length);
}

// What to put in place of a keystroke, as [start, text], if anything.
function assisted(area, { inputType, data }, language) {
  const [line, caret] = [typed(area), area.selectionStart];
  if (inputType === "insertLineBreak") {
    const opens = grammar(language)?.opensBlock.test(line);
    return [caret, `\n${line.match(/^\s*/)[0]}${opens ? step(area) : ""}`];
  }
  if (caret !== area.selectionEnd || !line || line.trim()) return null;
  if (inputType === "deleteContentBackward" && !line.includes("\t")) {
    return [caret - (line.length % STEP.length || STEP.length), ""];
  }
  if (inputType === "insertText" && data === "}") return [lineStart(area), `${outdented(line)}}`];
  return null;
}

export function bindKeys(editor) {
  const { area } = editor;
  // Tab leaves after Escape, and passes through for someone who is only tabbing across the page.
  let tabLeaves = false;
  document.addEventListener("keydown", (event) => {
    if (event.target !== area) tabLeaves = event.key === "Tab";
    else if (event.key !== "Tab") tabLeaves = event.key === "Escape" || (tabLeaves && event.key === "Shift");
    else if (!tabLeaves && !event.ctrlKey && !event.altKey && !event.metaKey) {
      event.preventDefault();
      indent(area, event.shiftKey);
    }
  });
  for (const name of ["pointerdown", "input"]) area.addEventListener(name, () => (tabLeaves = false));
  // A phone's keyboard names no keys, but it does say what it is about to do.
  area.addEventListener("beforeinput", (event) => {
    const change = event.cancelable && !event.isComposing && assisted(area, event, editor.language);
    if (!change) return;
    event.preventDefault();
    replaceText(area, change[0], area.selectionEnd, change[1]);
  });
}
