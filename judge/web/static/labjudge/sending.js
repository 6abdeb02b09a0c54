// Sends code. Each piece goes with a key, by which the server knows it again, so sending it a second
// time after a lost answer never costs a second attempt.
import { loggedOut, refresh } from "./live.js";

const WAITS = [1000, 2000, 4000];
const PATIENCE = 30_000;
let unanswered;

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

async function post(form, data) {
  data.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  const response = await fetch(form.action, {
    method: "POST",
    body: data,
    headers: { Accept: "application/json" },
    redirect: "manual",
    signal: AbortSignal.timeout(PATIENCE),
  });
  if (loggedOut(response)) return { failure: "login" };
  if (response.status < 500 && response.headers.get("Content-Type") === "application/json") return response.json();
  if (response.status === 413) return { failure: "size" };
  // Logging in again in another tab changes the form's token, and a refresh fetches the new one.
  if ([403, 404].includes(response.status)) await refresh(true);
  return null;
}

// Gives the page's update, the server's {refusal}, or a {failure} that the page has words for.
export async function send(form, data, identity) {
  if (unanswered?.identity !== identity) unanswered = { identity, key: newKey() };
  data.set("key", unanswered.key);
  for (const wait of [0, ...WAITS]) {
    await new Promise((resume) => setTimeout(resume, wait));
    const answer = await post(form, data).catch(() => null);
    if (!answer) continue;
    if (!answer.failure) unanswered = null;
    return answer;
  }
  return { failure: "network" };
}

// Gives what came of a run, or a {failure}. It stops asking once the run is no longer `wanted`.
export async function awaitRun(address, wanted) {
  for (let wait = 100, misses = 0; wanted() && misses <= WAITS.length; ) {
    await new Promise((resume) => setTimeout(resume, wait));
    const response = await fetch(address, { redirect: "manual", signal: AbortSignal.timeout(PATIENCE) }).catch(() => null);
    if (response?.status === 200) return response.json();
    if (response && loggedOut(response)) return { failure: "login" };
    if (response?.status === 204) wait = Math.min(1.4 * wait, 1000 * (response.headers.get("Retry-After") ?? 1));
    else wait = WAITS[misses++];
  }
  return { failure: "network" };
}
