// Drafts. Each keystroke is kept in this browser, whose tabs all follow it, and goes to the server a
// little later. The server refuses a save from a browser that has not seen its latest revision.
// What the browser has is removed when its owner logs out, or someone else logs in.
const ALL = "labjudge.draft.";
const PRESENT = "labjudge.user";
const user = document.body.dataset.user;
const [OLD, OWN] = [1, 2].map((format) => `${ALL}${format}:${encodeURIComponent(user)}:`);
const PAUSE = 1500;
const SAVE_EVERY = 15_000;
const PATIENCE = 20_000;
// A request that outlives its page may be no larger.
const MOST_KEPT_ALIVE = 60_000;

// A browser may refuse storage, or have none left.
function attempt(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

const keys = (prefix) => (attempt(Object.keys) ?? []).filter((key) => key.startsWith(prefix));
const read = (key) => attempt((storage) => JSON.parse(storage.getItem(key)));
const write = (key, value) => attempt((storage) => storage.setItem(key, JSON.stringify(value)) ?? true) ?? false;
const forget = (key) => attempt((storage) => storage.removeItem(key));
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

// An entry has a draft's `url` and `files`, the `base` revision that they come from, the last `revision`
// sent, this browser's name as its `writer`, when it changed (`at`), whether it is `unsent`, and any
// `rival` that the server has in its place.
const entries = new Map(keys(OWN).map((key) => [key, read(key)]));
const watchers = new Map();
const notOnDisk = new Set();
let timer;
let lastSave = -Infinity;

function put(key, changes) {
  const entry = { ...entries.get(key), ...changes };
  entries.set(key, entry);
  if ((entry.unsent || entry.base) && !write(key, entry)) notOnDisk.add(key);
  else notOnDisk.delete(key);
  watchers.get(key)?.();
  return entry;
}

// Takes in what the server has.
function meet(key, theirs) {
  const own = entries.get(key);
  const base = theirs.revision;
  if (!own?.unsent || same(own.files, theirs.files)) {
    const at = own?.writer === theirs.writer ? own?.at : theirs.at;
    put(key, { files: theirs.files, base, at, unsent: false, rival: null });
  } else if (!base || base === own.base || theirs.writer === own.writer) put(key, { base, rival: null });
  else put(key, { rival: theirs });
}

async function save(key) {
  const before = entries.get(key);
  if (!before?.unsent || before.rival) return;
  const { url, files, base, revision, writer } = put(key, { revision: Math.max(before.revision ?? 0, before.base) + 1 });
  const body = new Blob([JSON.stringify({ files, base, revision, writer }, (_name, value) => value?.toWellFormed?.() ?? value)]);
  const response = await fetch(url, {
    method: "POST",
    body,
    headers: { "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value },
    redirect: "manual",
    keepalive: body.size < MOST_KEPT_ALIVE,
    signal: AbortSignal.timeout(PATIENCE),
  });
  const theirs = response.status === 409 && (await response.json());
  const now = entries.get(key);
  if (!now || now.base !== base) return;
  if (theirs) meet(key, theirs);
  else if (response.status === 204) put(key, { base: revision, unsent: !same(now.files, files) });
}

// Gives whether the server now has everything.
export async function saveDrafts() {
  clearTimeout(timer);
  timer = null;
  if ([...entries.values()].some((entry) => entry?.unsent)) lastSave = performance.now();
  await Promise.allSettled([...entries.keys()].map(save));
  if ([...watchers.keys()].some((key) => entries.get(key)?.unsent)) saveSoon();
  return !hasUnsentDraft();
}

function saveSoon() {
  timer ??= setTimeout(saveDrafts, Math.max(PAUSE, lastSave + SAVE_EVERY - performance.now()));
}

export function hasUnsentDraft() {
  return [...entries.values()].some((entry) => entry?.unsent) || keys(OLD).some((key) => Object.keys(read(key)?.unsent ?? {}).length);
}

// One lab's draft in one language. `changed` is told of each change, by whoever it was made.
export class Draft {
  #key;

  constructor(lab, language, url, stored, changed) {
    const key = (this.#key = `${OWN}${lab}:${language}`);
    if (!entries.get(key)) entries.set(key, { url, base: 0, writer: crypto.getRandomValues(new Uint32Array(3)).join("-") });
    this.#takeUp(OLD + lab, language, stored.files);
    // Another tab may have saved since this page was made.
    if (stored.revision >= this.entry.base) meet(key, stored);
    if (this.entry.unsent) saveSoon();
    watchers.set(key, changed);
  }

  get entry() {
    return entries.get(this.#key);
  }

  get state() {
    if (!this.entry.unsent) return this.entry.base ? "saved" : "";
    return notOnDisk.has(this.#key) ? "unsaved" : "unsent";
  }

  edit(files) {
    if (same(files, this.entry.files)) return;
    put(this.#key, { files, unsent: true, at: Date.now() });
    saveSoon();
  }

  // Asks whether another computer has saved.
  async refresh() {
    const { url, base } = this.entry;
    const response = await fetch(`${url}?seen=${base}`, { redirect: "manual" }).catch(() => null);
    const theirs = response?.status === 200 && (await response.json());
    if (theirs && theirs.revision > this.entry?.base) meet(this.#key, theirs);
  }

  settle(keepOwn) {
    const { rival } = this.entry;
    put(this.#key, { base: rival.revision, rival: null, ...(keepOwn ? {} : { files: rival.files, unsent: false }) });
    saveDrafts();
  }

  // Release 0.2 kept one text for each language, in the browser alone.
  #takeUp(oldKey, language, [[name]]) {
    const old = read(oldKey);
    if (typeof old?.unsent?.[language] !== "string" || this.entry.unsent) return;
    const at = Date.now() + 1000 * (old.language === language);
    put(this.#key, { files: [[name, old.unsent[language]]], base: 0, writer: `${this.entry.writer}-1`, unsent: true, at });
    if (notOnDisk.has(this.#key)) return;
    delete old.unsent[language];
    if (Object.keys(old.unsent).length) write(oldKey, old);
    else forget(oldKey);
  }
}

// Something small that is kept beside a lab's drafts, in this browser alone.
export const recall = (name) => read(`${OWN}${name}`);
export const remember = (name, value) => write(`${OWN}${name}`, value);

addEventListener("storage", ({ key }) => {
  if (!key?.startsWith(OWN)) return;
  const entry = read(key);
  // What was removed at a logout must not be written again.
  entries.set(key, entry ?? { ...entries.get(key), unsent: false });
  if (entry) watchers.get(key)?.();
});
document.addEventListener("visibilitychange", () => document.hidden && watchers.size && saveDrafts());
addEventListener("online", () => watchers.size && saveDrafts());

// Also tells this browser's other tabs, which leave the page of someone who is no longer here.
export function handOver(loggedOut) {
  if (!user && !loggedOut) return;
  keys(ALL).filter((key) => loggedOut || ![OLD, OWN].some((own) => key.startsWith(own))).forEach(forget);
  attempt((storage) => storage.setItem(PRESENT, user ?? ""));
  addEventListener("storage", ({ key, newValue }) => {
    if (user && key === PRESENT && newValue !== user) location.replace(document.querySelector(".brand").href);
  });
}
