// Every page: single-key shortcuts, links into the code pane, and filters that apply at once.

const isTyping = (event) => event.target.matches("textarea, select, input:not([type=checkbox])");

const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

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
const first = document.querySelector(":target [data-line]") ?? document.querySelector("[data-line]");
if (first) showLine(first);

document.querySelector(".filters")?.addEventListener("change", (event) => {
  if (event.target.type !== "search") event.target.form.requestSubmit();
});

for (const change of document.querySelectorAll("details.change")) {
  change.addEventListener("toggle", () => change.open && change.querySelector(".field input")?.focus());
}

// A second click or Enter would be refused as stale, which would look like a failure.
for (const form of document.querySelectorAll("form[method=post]:not(#try)")) {
  form.addEventListener("submit", (event) => {
    if (form.ariaBusy) event.preventDefault();
    form.ariaBusy = "true";
  });
  addEventListener("pageshow", () => (form.ariaBusy = null));
}
