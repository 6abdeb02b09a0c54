// What every page does: countdowns, questions before a form is sent, and the account menu.
import { startClocks } from "./clock.js";
import { forgetDrafts, forgetOthersDrafts, hasUnsentDraft } from "./drafts.js";

startClocks();
forgetOthersDrafts();

document.addEventListener("submit", (event) => {
  const { confirm: question, logout } = event.target.dataset;
  const asked = logout && hasUnsentDraft() ? logout : question;
  if (asked && !confirm(asked)) event.preventDefault();
  else if (logout) forgetDrafts();
});

const menu = document.querySelector(".menu");
for (const name of ["click", "focusin"]) {
  document.addEventListener(name, (event) => {
    if (menu?.open && !menu.contains(event.target)) menu.open = false;
  });
}
menu?.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

// The Back button must not bring back a page of someone who has logged out.
addEventListener("pageshow", (event) => event.persisted && location.reload());
