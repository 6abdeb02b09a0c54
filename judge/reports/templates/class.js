const table = document.getElementById("students");
const body = table.tBodies[0];
const headers = [...table.tHead.rows[0].cells];
const byName = new Intl.Collator(document.documentElement.lang, { numeric: true }).compare;

headers.forEach((header, column) => header.addEventListener("click", () => {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  headers.forEach(other => other.removeAttribute("aria-sort"));
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const compare = column
    ? (a, b) => a.cells[column].dataset.score - b.cells[column].dataset.score
    : (a, b) => byName(a.cells[0].textContent, b.cells[0].textContent);
  body.append(...[...body.rows].sort((a, b) => sign * compare(a, b)));
}));

document.getElementById("find").addEventListener("input", event => {
  const wanted = event.target.value.trim().toLowerCase();
  for (const row of body.rows) row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted);
});
