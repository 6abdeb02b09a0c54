// The lab page's form: the editor and its drafts, files in place of the editor, sending, and Run.
import { Draft, recall, remember, same } from "./drafts.js";
import { apply, refresh, showTrouble } from "./live.js";
import { awaitRun, send } from "./sending.js";
import { Tabs } from "./tabs.js";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("editor-data").textContent);
const { words } = data;
const [form, problem, progress, own, output] = ["work", "problem", "progress", "own", "output"].map(byId);
const { language: chooser, file: picker } = form.elements;
const inputs = [...(own?.querySelectorAll("input, textarea") ?? [])];
const resultId = () => byId("result").dataset.id;

// On a slow network the student is at work before this script is, and their text and caret must stay.
const areas = [...form.querySelectorAll("#editor textarea")];
const early = {
  typed: areas.some((area) => area.value !== area.defaultValue),
  files: areas.map((area) => [area.dataset.name, area.value]),
  range: document.activeElement === areas[0] && [areas[0].selectionStart, areas[0].selectionEnd],
};

let language;
let sending = false;
let resultBefore;
let resultMarked;
let lastLook = performance.now();
// The files of each submission that this page knows, by its id.
const sentFiles = new Map();
const drafts = {};
for (const [name, { draft, sent }] of Object.entries(data.languages)) {
  drafts[name] = new Draft(data.draft, name, `${data.drafts}${name}/`, draft, () => name === language && showDraft());
  if (sent) sentFiles.set(String(sent.id), { language: name, files: sent.files });
}
const tabs = new Tabs(data, () => drafts[language].edit(tabs.files));

function show(name) {
  chooser.value = language = name;
  tabs.show(name, drafts[name].entry.files);
  showDraft();
}

function showDraft() {
  const { entry, state } = drafts[language];
  if (!same(entry.files, tabs.files)) tabs.show(language, entry.files);
  byId("rival").hidden = !entry.rival;
  byId("saved").textContent = words[state] ?? "";
  byId("saved").className = state;
  const atRisk = Object.values(drafts).some((draft) => draft.state === "unsaved");
  window.onbeforeunload = atRisk ? (event) => event.preventDefault() : null;
}

function complain(text) {
  problem.textContent = text ?? "";
  problem.hidden = !text;
  if (text) problem.scrollIntoView({ block: "nearest" });
}

function tell(text) {
  progress.textContent = text ?? "";
  progress.hidden = !text;
}

function tooMuch(files) {
  if (files.length > data.mostFiles) return words.many;
  return files.reduce((sum, file) => sum + file.size, 0) > data.mostBytes ? words.size : null;
}

function showChosenFiles() {
  const files = [...picker.files];
  form.classList.toggle("uploading", files.length > 0);
  byId("chosen").replaceChildren(...files.map(({ name }) => Object.assign(document.createElement("li"), { textContent: name })));
  complain(tooMuch(files));
}

function showButtons() {
  const allowed = byId("standing").dataset.allowed.split(" ");
  for (const button of form.querySelectorAll("[name=kind]")) {
    button.ariaDisabled = sending || !allowed.includes(button.value);
  }
}

function markResult() {
  const { id, stamp, marks } = byId("result").dataset;
  const sent = sentFiles.get(id);
  if (sent?.language !== language || resultMarked === stamp) return;
  resultMarked = stamp;
  tabs.mark(JSON.parse(marks), sent.files);
}

// What to send, or null after saying why not.
async function gather(kind) {
  const uploads = [...picker.files];
  const files = uploads.length ? [] : tabs.files;
  const excess = tooMuch([...uploads, ...files.map(([, text]) => new Blob([text]))]);
  if (excess) return complain(excess);
  const fields = [["kind", kind], ["language", language], ...files.flatMap(([name, text]) => [["name", name], ["code", text]])];
  if (kind === "run") fields.push(...inputs.map((field) => [field.name, field.value]));
  const body = new FormData();
  for (const field of fields) body.append(...field);
  for (const upload of uploads) {
    // A browser will not read a file that was saved again after it was chosen.
    const bytes = await upload.arrayBuffer().catch(() => null);
    if (!bytes) {
      picker.value = "";
      return complain(words.changed);
    }
    body.append("file", new Blob([bytes]), upload.name);
  }
  return { body, files, language, identity: JSON.stringify([fields, uploads.map((each) => [each.name, each.lastModified])]) };
}

async function deliver(kind) {
  const sent = await gather(kind);
  if (!sent) return;
  if (kind === "run") {
    own.open = true;
    sayInOutput(words.running, "waiting");
  } else tell(words.sending);
  resultBefore = resultId();
  const answer = await send(form, sent.body, sent.identity);
  tell(answer.notice);
  if (answer.failure === "login") showTrouble("login");
  if (answer.refusal) refresh();
  const fault = answer.refusal ?? words[answer.failure];
  if (kind === "run") return fault ? sayInOutput(fault, "problem") : void showRun(answer.run, sent);
  if (answer.failure === "network" && resultId() !== resultBefore) return;
  if (fault) return complain(fault);
  sentFiles.set(String(answer.submission), sent);
  resultMarked = null;
  apply(answer);
  byId("result").scrollIntoView({ block: "nearest" });
}

function sayInOutput(textContent, className) {
  output.run = null;
  output.replaceChildren(Object.assign(document.createElement("p"), { textContent, className }));
  if (className === "waiting") output.firstChild.prepend(Object.assign(document.createElement("span"), { className: "spinner" }));
  own.scrollIntoView({ block: "nearest" });
}

// Submit does not wait for this.
async function showRun(address, sent) {
  output.run = address;
  const answer = await awaitRun(address, () => output.run === address);
  if (output.run !== address) return;
  if (answer.failure) return sayInOutput(words[answer.failure], "problem");
  output.innerHTML = answer.html;
  if (!tabs.editor.view.hasFocus) own.scrollIntoView({ block: "nearest" });
  if (sent.language === language) tabs.mark(answer.marks, sent.files);
}

async function start(kind) {
  if (sending) return;
  if (form.classList.contains("uploading") && !picker.files.length) return complain(words.changed);
  const { last } = byId("standing").dataset;
  if (kind === "scored" && last && !confirm(last)) return;
  complain(null);
  sending = true;
  showButtons();
  try {
    await deliver(kind);
  } finally {
    sending = false;
    showButtons();
  }
}

const ACTIONS = {
  ...Object.fromEntries(["indent", "outdent", "undo", "redo", "find"].map((name) => [name, () => tabs.editor.run(name)])),
  add: () => tabs.add(),
  rename: () => tabs.rename(),
  remove: () => tabs.remove(),
  mine: () => drafts[language].settle(true),
  theirs: () => drafts[language].settle(false),
  reset: () => confirm(words.reset) && drafts[language].edit(data.languages[language].starter),
  unpick() {
    picker.value = "";
    showChosenFiles();
    tabs.editor.view.focus();
  },
};
form.addEventListener("click", ({ target }) => ACTIONS[target.closest("[data-do]")?.dataset.do]?.());
// A phone would put its keyboard away.
form.querySelector(".touch").addEventListener("mousedown", (event) => event.preventDefault());
form.querySelector("[value=run]")?.addEventListener("click", () => start("run"));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  // CodeMirror's panels may have forms of their own.
  if (event.target === form) start(event.submitter.value);
});
form.addEventListener("keydown", (event) => {
  const { target, key, repeat } = event;
  const control = event.ctrlKey || event.metaKey;
  if (control && event.code === "KeyS") event.preventDefault();
  if (key !== "Enter") return;
  // Enter in a field of one line would press the form's first button, which may be Submit.
  if (control || target.matches("input:not([type=file])") || (target.name === "kind" && repeat)) event.preventDefault();
  if (repeat || !(control || target.name === "argv")) return;
  form.querySelector(event.shiftKey || inputs.includes(target) ? "[value=run]" : "[value=trial]")?.click();
});
for (const name of ["dragover", "drop"]) {
  form.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (name === "dragover") return;
    picker.files = event.dataTransfer.files;
    showChosenFiles();
  });
}
picker.addEventListener("change", showChosenFiles);
chooser.addEventListener("change", () => {
  show(chooser.value);
  markResult();
  drafts[language].refresh();
});
document.querySelector("[data-live]").addEventListener("updated", () => {
  showButtons();
  markResult();
  // The code arrived after all.
  if (problem.textContent === words.network && resultId() !== resultBefore) complain(null);
});

function lookForNewerDraft() {
  if (document.hidden || performance.now() - lastLook < 1000) return;
  lastLook = performance.now();
  drafts[language].refresh();
}
document.addEventListener("visibilitychange", lookForNewerDraft);
addEventListener("focus", lookForNewerDraft);

const kept = recall(`${data.draft}:`) ?? {};
for (const field of inputs) field.value = kept.input?.[field.name] ?? field.value;
own?.addEventListener("input", () => {
  remember(`${data.draft}:`, { input: Object.fromEntries(inputs.map((field) => [field.name, field.value])) });
});

// The page has other code than the draft if an earlier submission was asked for, or typing has begun.
const when = (name) => drafts[name].entry.at ?? 0;
if (data.recalled || data.refused || early.typed) {
  const { entry } = drafts[data.current];
  const stored = data.languages[data.current].draft;
  const unseen = data.recalled ? entry.unsent || entry.base : !same(entry.files, stored.files);
  const submitted = [...sentFiles.values()].some(({ files }) => same(files, entry.files));
  show(data.current);
  if (!unseen || submitted || same(entry.files, early.files) || confirm(words.overwrite)) drafts[language].edit(early.files);
  if (data.recalled) history.replaceState(null, "", location.pathname);
} else {
  const latest = Object.keys(drafts).reduce((best, name) => (when(name) > when(best) ? name : best), data.current);
  show(chooser.value === data.current ? latest : chooser.value);
}
if (early.range && tabs.files[0][1] === early.files[0][1]) tabs.editor.select(...early.range);
markResult();
showButtons();
