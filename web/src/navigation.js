// Which part is open, and how far each has got. The style sheet shows the part in the address.

import { find, findAll } from "./page.js";

/** @import { Bench } from "./bench.js" */
/** @import { SavedWork } from "./saved-work.js" */

/** @param {SavedWork} saved */
export function followTheAddress(saved) {
  const title = document.title;
  const arrive = () => {
    const part = findAll(".bench").find(({ id }) => `#${id}` === location.hash) ?? find(".bench");
    for (const link of findAll("nav a")) {
      link.ariaCurrent = link.getAttribute("href") === `#${part.id}` ? "page" : null;
    }
    document.title = `${find("h2", part).textContent} · ${title}`;
    saved.set("part", part.id);
    return part;
  };
  window.addEventListener("hashchange", () => find("h2", arrive()).focus({ preventScroll: true }));
  const last = saved.get("part");
  if (!location.hash && last && last !== find(".bench").id) location.replace(`#${last}`);
  arrive();
}

/** @param {Bench[]} benches */
export function showProgress(benches) {
  for (const { name, state } of benches) {
    const link = find(`nav a[href="#${name}"]`);
    link.dataset.state = state;
    find(".state", link).textContent = `, ${state}`;
  }
  const done = benches.filter((bench) => bench.state === "done").length;
  find("#site-progress").textContent = `${done} of ${benches.length} done`;
}
