// Every page: single-key shortcuts, links into the code pane, and filters that apply at once.

import "./drafts.js";

const isTyping = (event) => event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");

// This also turns a page that answered a form into one that Back and Reload simply fetch.
const address = new URL(location);
address.searchParams.delete("token");
history.replaceState(history.state, "", address);

// A formula or table that scrolls sideways needs the focus, for the arrow keys to move it.
const widths = new ResizeObserver((changes) => {
  for (const { target } of changes) if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
});
for (const wide of document.querySelectorAll(".scroll, table, p:has(math)")) widths.observe(wide);

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return event.target.blur();
  if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!target) return;
  event.preventDefault();
  if (isTyping({ target })) target.focus();
  else target.click();
});

function showLine(link) {
  const line = document.querySelector(link.hash);
  document.querySelector(".code .current")?.classList.remove("current");
  line.classList.add("current");
  line.parentElement.scrollTop = line.offsetTop - line.parentElement.clientHeight / 3;
}

for (const link of document.querySelectorAll("[data-line]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    showLine(link);
  });
  link.closest(".part").addEventListener("focusin", () => showLine(link));
}
const first = document.getElementById(location.hash.slice(1))?.querySelector("[data-line]") ?? document.querySelector("[data-line]");
if (first) showLine(first);

// A keyboard passes through every option on its way, so its choice waits for Enter.
const filters = document.querySelector(".filters");
let byPointer = true;
filters?.addEventListener("pointerdown", () => (byPointer = true));
filters?.addEventListener("keydown", (event) => {
  byPointer = false;
  if (event.key === "Enter") filters.requestSubmit();
});
filters?.addEventListener("change", (event) => byPointer && event.target.type !== "search" && filters.requestSubmit());

for (const summary of document.querySelectorAll(".change > summary")) {
  summary.addEventListener("click", () => setTimeout(() => summary.parentElement.querySelector(".field input")?.focus()));
}
