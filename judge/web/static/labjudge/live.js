// Keeps a page up to date. It asks its own address whether anything has changed since `version`:
// the answer is either empty or the parts to put in. The server says how soon to ask again.
const page = document.querySelector("[data-live]");
const PATIENCE = 20_000;
const RETRY = 4000;
// While a result is awaited only that is asked about, but for a look at everything this often.
const LOOK_EVERY = 20_000;
// A result on an idle server is there almost at once, so the first questions come quickly.
const FIRST_WAIT = 120;
const SLOWING = 1.3;

let { version, pace, awaiting, explaining } = page.dataset;
let eager = FIRST_WAIT;
let lastLook = performance.now();
let timer;
let asking;

const say = (text) => (document.getElementById("spoken").textContent = text);

export function showTrouble(kind) {
  for (const notice of page.querySelectorAll("[data-trouble]")) notice.hidden = notice.dataset.trouble !== kind;
}

function schedule(wait) {
  clearTimeout(timer);
  // Spread out, so that a room which loaded the page together does not ask together.
  timer = setTimeout(() => document.hidden || refresh(), wait * (0.8 + 0.4 * Math.random()));
}

function scheduleNext() {
  schedule(pace > 1 ? pace * 1000 : Math.min(eager, 1000));
  eager *= SLOWING;
}

function replace(html) {
  const parsed = Object.assign(document.createElement("template"), { innerHTML: html });
  for (const part of [...parsed.content.children]) {
    const old = document.getElementById(part.id);
    // The reader may have opened or selected something in a part that has not changed.
    if (!old || (part.dataset.stamp && part.dataset.stamp === old.dataset.stamp)) continue;
    const focused = old.contains(document.activeElement) && document.activeElement;
    old.replaceWith(part);
    const twin = [...part.querySelectorAll("a")].find((link) => focused && link.href === focused.href);
    if (focused) (twin ?? part).focus({ preventScroll: true });
    if (part.dataset.say) say(part.dataset.say);
  }
}

export function apply(update) {
  if (update.user !== document.body.dataset.user) return location.reload();
  asking?.abort();
  if (update.awaiting !== awaiting) eager = FIRST_WAIT;
  ({ version, pace, awaiting, explaining } = update);
  lastLook = performance.now();
  for (const field of document.getElementsByName("csrfmiddlewaretoken")) field.value = update.csrf;
  replace(update.html);
  showTrouble(null);
  scheduleNext();
  page.dispatchEvent(new Event("updated"));
}

// A redirect can only be to the login page.
export const loggedOut = (response) => response.type === "opaqueredirect";

export async function refresh(everything = false) {
  asking?.abort();
  const mine = (asking = new AbortController());
  const giveUp = setTimeout(() => mine.abort("slow"), PATIENCE);
  if (everything) version = "";
  const address = new URL(page.dataset.live, location);
  address.searchParams.set("seen", version);
  if ((awaiting || explaining) && version && performance.now() - lastLook < LOOK_EVERY) {
    address.searchParams.set(awaiting ? "awaiting" : "explaining", awaiting || explaining);
  } else lastLook = performance.now();
  try {
    const response = await fetch(address, { redirect: "manual", signal: mine.signal });
    if (response.status === 200) return apply(await response.json());
    if (response.status === 404) return location.reload();
    if (response.status === 204) {
      pace = response.headers.get("Retry-After") ?? pace;
      showTrouble(null);
      return scheduleNext();
    }
    showTrouble(loggedOut(response) ? "login" : "network");
    schedule(loggedOut(response) ? 4 * RETRY : RETRY);
  } catch {
    if (mine.signal.aborted && mine.signal.reason !== "slow") return;
    showTrouble("network");
    schedule(RETRY);
  } finally {
    clearTimeout(giveUp);
  }
}

document.addEventListener("visibilitychange", () => document.hidden || refresh());
addEventListener("online", () => refresh());
document.addEventListener("clock-doubt", () => refresh(true));
document.addEventListener("countdown", ({ detail: { before, left } }) => {
  const warning = [300, 60].find((seconds) => before > seconds && left <= seconds);
  if (warning && page.dataset.warning) say(page.dataset.warning.replace("{minutes}", Math.ceil(left / 60)));
  if (!left) {
    version = "";
    schedule(1500);
  }
});
scheduleNext();
