// Code that is being typed stays in this browser, until its owner logs out or someone else logs in.
const ALL = "labjudge.draft.1:";
const PRESENT = "labjudge.user";
const user = document.body.dataset.user;
const OWN = `${ALL}${encodeURIComponent(user)}:`;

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
const forget = (key) => attempt((storage) => storage.removeItem(key));

export const readDraft = (name) => read(OWN + name);

export function saveDraft(name, draft) {
  return attempt((storage) => storage.setItem(OWN + name, JSON.stringify(draft)) ?? true) ?? false;
}

// Tells of what another tab saves.
export function watchDraft(name, changed) {
  addEventListener("storage", ({ key }) => key === OWN + name && changed(read(key)));
}

export const hasUnsentDraft = () => keys(OWN).some((key) => Object.keys(read(key)?.unsent ?? {}).length);

// Also tells this browser's other tabs, which leave the page of someone who is no longer here.
export function handOver(loggedOut) {
  if (!user && !loggedOut) return;
  keys(ALL).filter((key) => loggedOut || !key.startsWith(OWN)).forEach(forget);
  attempt((storage) => storage.setItem(PRESENT, user ?? ""));
  addEventListener("storage", ({ key, newValue }) => {
    if (user && key === PRESENT && newValue !== user) location.replace(document.querySelector(".brand").href);
  });
}
