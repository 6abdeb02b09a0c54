// What every page does: countdowns, questions before a form is sent, and the account menu.
import { startClocks } from "./clock.js";
import { handOver, hasUnsentDraft, saveDrafts } from "./drafts.js";

startClocks();
handOver(Boolean(document.querySelector(".logged-out")));

document.addEventListener("submit", async (event) => {
  const { confirm: question, logout } = event.target.dataset;
  if (question && !confirm(question)) event.preventDefault();
  if (!logout || !hasUnsentDraft()) return;
  event.preventDefault();
  if ((await saveDrafts()) || confirm(logout)) event.target.submit();
});

// The next page can be there before the second half of a double click, with a button in the same place.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.type === "submit") event.preventDefault();
});

const passwords = document.querySelectorAll("[type=password]");
document.querySelector("[data-reveal]")?.addEventListener("change", ({ target }) => {
  for (const field of passwords) field.type = target.checked ? "text" : "password";
});
// A browser may remember what was sent from a plain text field.
document.addEventListener("submit", () => passwords.forEach((field) => (field.type = "password")));

document.querySelector("[data-copy]")?.addEventListener("click", ({ target }) => {
  // The newer clipboard interface is missing on a classroom server without HTTPS.
  document.getElementById(target.dataset.copy).select();
  if (document.execCommand("copy")) target.textContent = target.dataset.done;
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
