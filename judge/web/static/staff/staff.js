// The staff pages work without this. It keeps them current, and saves a few clicks.
const EVERY = 3000;
const SLOWEST = 15000;

// Keeps the reader's place: the link that has the focus, and how far a table is scrolled.
function replace(old, fresh) {
  const focused = document.activeElement;
  const twins = (piece) => [...piece.querySelectorAll("a")].filter((a) => a.href === focused.href);
  const nth = twins(old).indexOf(focused);
  const scrolled = old.querySelector(".scroll")?.scrollLeft ?? 0;
  old.replaceWith(fresh);
  fresh.querySelector(".scroll")?.scrollTo(scrolled, 0);
  twins(fresh)[nth]?.focus({ preventScroll: true });
}

// Puts in each data-piece that has changed. A change of data-part calls for the whole page.
function keepLive(region) {
  const lost = document.querySelector("[data-lost]");
  const shown = new Map();

  async function refresh() {
    const response = await fetch(region.dataset.live, { signal: AbortSignal.timeout(20000) });
    // The login has expired, or the lab is gone: the page itself says what to do.
    if (response.redirected || [403, 404].includes(response.status)) return location.reload();
    if (!response.ok) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (page.querySelector("[data-part]").dataset.part !== region.dataset.part) return location.reload();
    for (const piece of page.querySelectorAll("[data-piece]")) {
      const name = piece.dataset.piece;
      if (shown.get(name) === piece.innerHTML) continue;
      shown.set(name, piece.innerHTML);
      replace(region.querySelector(`[data-piece="${name}"]`), piece);
    }
  }

  async function again() {
    const began = performance.now();
    try {
      if (!document.hidden) await refresh();
      if (lost) lost.hidden = true;
    } catch {
      if (lost) lost.hidden = false;
    }
    // A busy server has submissions to take, so it is asked less often.
    setTimeout(again, Math.min(SLOWEST, Math.max(EVERY, 10 * (performance.now() - began))));
  }
  setTimeout(again, EVERY);
}

document.querySelectorAll("[data-live]").forEach(keepLive);

for (const button of document.querySelectorAll("[data-print]")) {
  button.addEventListener("click", () => print());
}

const zone = document.querySelector("select[data-own-zone]");
if (zone) {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (![...zone.options].some((option) => option.value === own)) zone.add(new Option(own, own));
  zone.value = own;
}
