// Times and countdowns. The server says how many seconds are left, so the computer's own date is never used.
const SOON = 300;
const running = new WeakMap();

// One clock stops while a laptop sleeps and the other can be reset, so each element keeps the first,
// and "clock-doubt" tells the page to ask the server again when the two part.
let apart = Date.now() - performance.now();

function spell(seconds, daysWord) {
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  const days = Math.floor(seconds / 86400);
  const hours = Math.floor(seconds / 3600) % 24;
  const rest = `${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
  if (days) return `${daysWord.replace("{days}", days)} ${hours}:${rest}`;
  return hours ? `${hours}:${rest}` : rest;
}

const formats = new Map();

function showLocalTimes() {
  const language = document.documentElement.lang === "th" ? "th-TH" : "en-GB";
  for (const element of document.querySelectorAll("time[datetime]:not([title])")) {
    const time = new Date(element.dateTime);
    const options = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
    if ("exact" in element.dataset) options.second = "2-digit";
    if (time.getFullYear() !== new Date().getFullYear()) options.year = "numeric";
    const key = Object.keys(options).join();
    if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(language, options));
    element.title = element.textContent;
    element.textContent = formats.get(key).format(time);
  }
}

function tick(rendered = performance.now()) {
  if (Math.abs(Date.now() - performance.now() - apart) > 3000) {
    apart = Date.now() - performance.now();
    document.dispatchEvent(new Event("clock-doubt"));
  }
  for (const element of document.querySelectorAll(".countdown")) {
    if (!running.has(element)) {
      running.set(element, { end: rendered + element.dataset.seconds * 1000 });
    }
    const state = running.get(element);
    const left = Math.max(0, Math.ceil((state.end - performance.now()) / 1000));
    if (left === state.left) continue;
    const before = state.left ?? Math.ceil(element.dataset.seconds);
    state.left = left;
    element.textContent = spell(left, element.dataset.days);
    element.classList.toggle("soon", left <= SOON && "urgent" in element.dataset);
    element.dispatchEvent(new CustomEvent("countdown", { bubbles: true, detail: { before, left } }));
  }
}

export function startClocks() {
  const update = (rendered) => {
    showLocalTimes();
    tick(rendered);
  };
  update(performance.getEntriesByType("navigation")[0]?.responseStart);
  setInterval(() => tick(), 250);
  // Parts of a page that arrive later are put right before they are painted.
  new MutationObserver((changes) => {
    if (changes.some((change) => [...change.addedNodes].some((node) => node instanceof Element))) update();
  }).observe(document.body, { childList: true, subtree: true });
}
