// All of CodeMirror that judge/web/static/labjudge/editor.js uses.
import { StyleModule } from "style-mod";

export { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
export { defaultKeymap, history, historyKeymap, indentLess, indentMore, indentWithTab, isolateHistory, redo, undo } from "@codemirror/commands";
export { cppLanguage } from "@codemirror/lang-cpp";
export { javaLanguage } from "@codemirror/lang-java";
export { pythonLanguage } from "@codemirror/lang-python";
export { bracketMatching, indentOnInput, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
export { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
export { highlightSelectionMatches, openSearchPanel, search, searchKeymap } from "@codemirror/search";
export { EditorState, StateEffect, StateField } from "@codemirror/state";
export {
  Decoration, EditorView, highlightActiveLine, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers, WidgetType,
} from "@codemirror/view";
export { tagHighlighter, tags } from "@lezer/highlight";

// CodeMirror would put its rules in a <style> element, which the site's content policy forbids.
// A constructed sheet needs no exception. A page has one editor, which mounts all its rules at once.
const sheet = new CSSStyleSheet();
document.adoptedStyleSheets = [sheet];
StyleModule.mount = (_root, modules) => sheet.replaceSync([modules].flat().map((each) => each.getRules()).join("\n"));
