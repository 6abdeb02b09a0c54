// Marking by keyboard. Keys go by their place, so they work with a Thai layout too.
const MOST_OFFERED = 5;
const form = document.getElementById("marking");
const offered = document.getElementById("offered");
const lines = [...form.querySelectorAll(".code-line")];
let line = null;
let unsaved = "unsaved" in form.dataset;

function addUp() {
  const tidy = (points) => Number(points.toFixed(6));
  let total = 0;
  for (const criterion of form.querySelectorAll("[data-points]")) {
    const taken = [...criterion.querySelectorAll(":checked, [type=number]")];
    const off = taken.reduce((sum, each) => sum + Number(each.dataset.off ?? each.value), 0);
    const left = Math.max(0, criterion.dataset.points - off);
    criterion.querySelector("[data-left]").textContent = tidy(left);
    total += left;
  }
  form.querySelector("[data-total]").value = tidy(total);
}

function goTo(next) {
  line = next ?? line;
  if (!line) return;
  line.tabIndex = -1;
  line.focus({ preventScroll: true });
  line.scrollIntoView({ block: "nearest" });
}

function addComment() {
  goTo(line ?? lines[0]);
  if (!line) return;
  const blank = document.getElementById("blank").content.cloneNode(true);
  const field = blank.querySelector("textarea");
  blank.querySelector("[name=at]").value = line.dataset.at;
  line.append(blank);
  field.focus();
}

// Under a comment that is being written, the earlier ones that have all its words.
function offer(field) {
  const typed = field.value.trim().toLowerCase();
  let count = 0;
  for (const button of offered.children) {
    const text = button.textContent.toLowerCase();
    const fits = text !== typed && typed.split(/\s+/).every((word) => text.includes(word));
    button.hidden = !fits || ++count > MOST_OFFERED;
  }
  if (offered.parentElement !== field.parentElement) field.parentElement.append(offered);
  offered.hidden = false;
}

function leave(comment) {
  if (comment.contains(document.activeElement)) return;
  if (comment.contains(offered)) {
    offered.hidden = true;
    form.append(offered);
  }
  const text = comment.querySelector("textarea").value.trim();
  if (!text) return comment.remove();
  if ([...offered.children].some((button) => button.textContent === text)) return;
  const button = Object.assign(document.createElement("button"), { type: "button", tabIndex: -1, textContent: text });
  offered.prepend(button);
}

function stepThroughOffers(event, comment) {
  const field = comment.querySelector("textarea");
  const down = event.key === "ArrowDown";
  if (event.target === field && !(down && field.selectionEnd === field.value.length)) return;
  const stops = [field, ...comment.querySelectorAll(".offered > :not([hidden])")];
  stops[stops.indexOf(event.target) + (down ? 1 : -1)]?.focus();
  event.preventDefault();
}

const save = () => form.requestSubmit(form.querySelector("[data-save]"));
const COMMANDS = {
  KeyJ: () => goTo(lines[lines.indexOf(line) + 1]),
  KeyK: () => goTo(lines[lines.indexOf(line) - 1]),
  KeyC: addComment,
  KeyW: () => form.elements.remark.focus(),
};

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const comment = target.closest(".comment");
  const typing = target.matches("textarea, input:not([type=checkbox])");
  const held = event.ctrlKey || event.metaKey;
  if (event.isComposing || event.altKey) return;
  if (key === "Enter") {
    if (!held && (event.shiftKey || target.matches("a, button, summary, .field textarea"))) return;
    event.preventDefault();
    // A key that is held down must not give the next student full marks.
    if (event.repeat) return;
    if (held || !typing) save();
    else if (comment) goTo(line);
    else target.blur();
  } else if (key === "Escape") {
    if (comment) goTo(line);
    else target.blur();
  } else if (comment && ["ArrowDown", "ArrowUp"].includes(key)) {
    stepThroughOffers(event, comment);
  } else if (!typing && !comment && !held) {
    const onLine = target === line && { ArrowDown: "KeyJ", ArrowUp: "KeyK" }[key];
    const code = onLine || event.code.replace("Numpad", "Digit");
    const control = document.querySelector(`[data-key="${code}"]`);
    if (!control && !COMMANDS[code]) return;
    event.preventDefault();
    if (!control) COMMANDS[code]();
    else if (!event.repeat) control.click();
  }
});

form.addEventListener("click", ({ target }) => {
  const comment = target.closest(".comment");
  if (target.closest(".line") && getSelection().isCollapsed) {
    line = target.closest(".code-line");
    addComment();
  } else if (target.matches(".offered > *, [data-remove]")) {
    const field = comment.querySelector("textarea");
    field.value = "remove" in target.dataset ? "" : target.textContent;
    unsaved = true;
    field.focus();
    goTo(line);
  } else if (target.matches("[data-tick-all]")) {
    const boxes = [...form.querySelectorAll("[name=alike]")];
    const all = boxes.every((box) => box.checked);
    for (const box of boxes) box.checked = !all;
    target.closest("details").open = true;
  }
});
// The comment keeps the focus under a click, or it would be tidied away before the click lands.
form.addEventListener("mousedown", (event) => {
  if (event.target.closest(".line, .offered, [data-remove]") && document.activeElement.closest(".comment")) event.preventDefault();
});

form.addEventListener("focusin", ({ target }) => {
  line = target.closest(".code-line") ?? line;
  if (target.name === "comment") offer(target);
});
form.addEventListener("focusout", ({ target, relatedTarget }) => {
  const comment = target.closest(".comment");
  if (comment && !comment.contains(relatedTarget) && document.hasFocus()) setTimeout(() => leave(comment));
});
form.addEventListener("input", ({ target }) => {
  unsaved = true;
  if (target.name === "comment") offer(target);
  addUp();
});

form.addEventListener("submit", () => (unsaved = false));
document.querySelector("[data-discard]")?.addEventListener("click", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
addUp();
