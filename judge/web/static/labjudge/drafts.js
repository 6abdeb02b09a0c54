// Code that is being typed stays in this browser, until its owner logs out or someone else logs in.
const ALL = "labjudge.draft.1:";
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

export const hasUnsentDraft = () => keys(OWN).some((key) => read(key)?.unsent);

export const forgetDrafts = () => keys(ALL).forEach(forget);

export function forgetOthersDrafts() {
  if (user) keys(ALL).filter((key) => !key.startsWith(OWN)).forEach(forget);
}
