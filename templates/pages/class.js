const table = document.getElementById("class");
const search = document.getElementById("search");
const rows = [...table.tBodies[0].rows];
// So that "zoe" finds Zoë.
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function filter() {
  const words = plain(search.value).split(/\s+/);
  for (const row of rows) row.hidden = !words.every((word) => plain(row.textContent).includes(word));
  const count = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").textContent = `${count} of ${rows.length}`;
}

function sortBy(heading) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const order = new Intl.Collator(undefined, { numeric: true });
  const compare = (one, other) =>
    one.dataset.value ? one.dataset.value - other.dataset.value : order.compare(one.textContent, other.textContent);
  rows.sort((one, other) => direction * compare(one.cells[heading.cellIndex], other.cells[heading.cellIndex]));
  table.tBodies[0].append(...rows);
}

search.addEventListener("input", filter);
window.addEventListener("pageshow", filter); // Back restores the search box
for (const heading of table.tHead.rows[0].cells) heading.addEventListener("click", () => sortBy(heading));
