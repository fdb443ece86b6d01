// What Back must bring back. It is kept with the page's entry in the history.
const SETTLED_MS = 150;

export const kept = (name) => history.state?.[name];
export const keep = (name, value) => history.replaceState({ ...history.state, [name]: value }, "");

/** The browser would scroll before there is anything to scroll to. */
export async function restorePlace(main) {
  const [top, anchor, start] = [kept("scroll"), location.hash.slice(1), scrollY];
  await new Promise((resolve) => {
    const look = () => main.querySelector("[aria-busy]") || resolve(watcher.disconnect());
    const watcher = new MutationObserver(look);
    watcher.observe(main, { subtree: true, childList: true, attributeFilter: ["aria-busy"] });
    look();
  });
  // Figures take their height a frame after they get a width.
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  if (scrollY === start) {
    if (top !== undefined) scrollTo({ top, behavior: "instant" });
    else document.getElementById(anchor)?.scrollIntoView({ behavior: "instant" });
  }
  let timer;
  const note = () => keep("scroll", scrollY);
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(note, SETTLED_MS);
  });
  addEventListener("click", (event) => event.target.closest("a") && note(), true);
}
