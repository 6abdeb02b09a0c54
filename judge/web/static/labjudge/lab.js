// The lab page's form: a text for each language, the draft, a file in place of the editor, and sending.
import { readDraft, saveDraft, watchDraft } from "./drafts.js";
import { Editor } from "./editor.js";
import { bindKeys, indent, replaceText } from "./keys.js";
import { apply, refresh, showTrouble } from "./live.js";
import { send } from "./sending.js";

const form = document.getElementById("work");
const words = form.dataset;
const { language: chooser, file: picker } = form.elements;
const [problem, progress, saved] = ["problem", "progress", "saved"].map((id) => document.getElementById(id));
const editor = new Editor(form.querySelector(".editor"));
const { area } = editor;

const option = (language) => [...chooser.options].find((each) => each.value === language);
// What the server has is in the page. A draft holds only what it lacks.
const known = Object.fromEntries([...chooser.options].map((each) => [each.value, each.dataset.text]));
let unsent = {};
let sending = false;
let lastSent;
let resultBefore;
const resultId = () => document.getElementById("result").dataset.id;

function show(language) {
  chooser.value = language;
  editor.show(unsent[language] ?? known[language], language);
  document.getElementById("file-name").textContent = option(language).dataset.file;
  saved.textContent = language in unsent ? words.restored : "";
}

function keep(language, text) {
  // Another tab may have written since, in another language.
  unsent = { ...unsent, ...readDraft(words.draft)?.unsent, [language]: text };
  if (text === known[language]) delete unsent[language];
  const kept = saveDraft(words.draft, { language: editor.language, unsent });
  window.onbeforeunload = kept || !Object.keys(unsent).length ? null : (event) => event.preventDefault();
  saved.textContent = editor.language in unsent ? (kept ? words.saved : words.unsaved) : "";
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

function showChosenFile() {
  const [file] = picker.files;
  form.classList.toggle("uploading", Boolean(file));
  document.getElementById("chosen").textContent = file?.name ?? "";
  complain(file?.size > words.mostBytes ? words.size : null);
}

function showButtons() {
  const allowed = document.getElementById("standing").dataset.allowed.split(" ");
  for (const button of form.querySelectorAll("[name=kind]")) {
    button.ariaDisabled = sending || !allowed.includes(button.value);
  }
}

function markFaults() {
  const result = document.getElementById("result");
  if (!lastSent || lastSent.id !== result.dataset.id || lastSent.text !== area.value) return;
  editor.mark(result.dataset.faults.split(" "));
}

async function deliver(kind) {
  const [file] = picker.files;
  const { language } = editor;
  const text = file ? null : area.value;
  const content = file ?? new Blob([text]);
  if (content.size > words.mostBytes) return complain(words.size);
  // A browser will not read a file that was saved again after it was chosen.
  const bytes = await content.arrayBuffer().catch(() => null);
  if (!bytes) {
    picker.value = "";
    return complain(words.changed);
  }
  const data = new FormData();
  data.set("kind", kind);
  data.set("language", language);
  if (file) data.set("file", new Blob([bytes]), file.name);
  else data.set("code", text);
  tell(words.sending);
  resultBefore = resultId();
  const answer = await send(form, data, JSON.stringify([kind, language, text, file?.name, file?.lastModified]));
  tell(answer.notice);
  if (answer.failure === "login") showTrouble("login");
  if (answer.refusal) refresh();
  if (answer.failure === "network" && resultId() !== resultBefore) return;
  if (answer.failure || answer.refusal) return complain(answer.refusal ?? words[answer.failure]);
  if (!file) {
    known[language] = text;
    keep(language, editor.language === language ? area.value : (unsent[language] ?? text));
  }
  lastSent = { id: String(answer.submission), text };
  apply(answer);
  document.getElementById("result").scrollIntoView({ block: "nearest" });
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const kind = event.submitter.value;
  if (sending) return;
  if (form.classList.contains("uploading") && !picker.files.length) return complain(words.changed);
  const { last } = document.getElementById("standing").dataset;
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
});

const ACTIONS = {
  indent: () => indent(area, false),
  outdent: () => indent(area, true),
  reset() {
    if (confirm(words.reset)) replaceText(area, 0, area.value.length, option(editor.language).dataset.starter);
  },
  unpick() {
    picker.value = "";
    showChosenFile();
    area.focus();
  },
};
form.addEventListener("click", (event) => ACTIONS[event.target.dataset.do]?.());
form.addEventListener("keydown", (event) => {
  if (event.target.name === "kind" && event.key === "Enter" && event.repeat) event.preventDefault();
  if (!(event.ctrlKey || event.metaKey) || !(event.key === "Enter" || event.code === "KeyS")) return;
  event.preventDefault();
  if (event.key === "Enter" && !event.repeat) form.querySelector("[value=trial]")?.click();
});
for (const name of ["dragover", "drop"]) {
  form.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (name === "dragover") return;
    if (event.dataTransfer.files.length > 1) return complain(words.several);
    picker.files = event.dataTransfer.files;
    showChosenFile();
  });
}
// A phone greys out every file whose ending it does not know.
if (matchMedia("(pointer: coarse)").matches) picker.accept = "";
picker.addEventListener("change", showChosenFile);
area.addEventListener("input", () => keep(editor.language, area.value));
chooser.addEventListener("change", () => {
  show(chooser.value);
  saveDraft(words.draft, { language: editor.language, unsent: { ...unsent, ...readDraft(words.draft)?.unsent } });
});
document.querySelector("[data-live]").addEventListener("updated", () => {
  showButtons();
  markFaults();
  // The code arrived after all.
  if (problem.textContent === words.network && resultId() !== resultBefore) complain(null);
});
// Every tab follows the one that is typed in, so that none can save an older text over it.
watchDraft(words.draft, (draft) => {
  for (const language of Object.keys(unsent)) if (!draft?.unsent?.[language]) known[language] = unsent[language];
  unsent = draft?.unsent ?? {};
  if (editor.language in unsent && unsent[editor.language] !== area.value) show(editor.language);
});

bindKeys(editor);
const draft = readDraft(words.draft);
unsent = draft?.unsent ?? {};
// It differs from what is known if an earlier submission was asked for, or if typing began already.
const [first, firstText] = [chooser.value, area.value];
if (!("recalled" in words) && firstText === known[first]) show(option(draft?.language) ? draft.language : first);
else {
  const overwrite = [undefined, firstText].includes(unsent[first]) || confirm(words.overwrite);
  if (overwrite) keep(first, firstText);
  show(first);
  history.replaceState(null, "", location.pathname);
}
showButtons();
