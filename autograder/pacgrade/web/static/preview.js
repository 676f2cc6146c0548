// Follows the author's files, and grades the typed answer, without losing the place on the page or the text.

const POLL_MILLISECONDS = 400;
const form = document.querySelector("#try");
const editor = form.elements.answer;
const memory = `answer ${form.dataset.problem}`;
const isEdited = () => editor.value !== editor.dataset.blank;
let latest = 0;
let isGraded = false;

// Back finds each variant's own text. What the author typed also goes on to the next variant; a filled-in key does not.
function remember(isTyped) {
  const text = isEdited() ? editor.value : "";
  history.replaceState({ text }, "");
  sessionStorage.setItem(memory, isTyped ? text : "");
}

async function update() {
  const mine = ++latest;
  const options = isGraded || isEdited() ? { method: "POST", body: new URLSearchParams(new FormData(form)) } : {};
  form.ariaBusy = "true";
  const response = await fetch(form.action, options).finally(() => (form.ariaBusy = null));
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (mine !== latest) return;
  if (!response.ok) {
    document.querySelector("#feedback").textContent = fresh.querySelector("main, body").textContent;
    return;
  }
  for (const region of document.querySelectorAll("[data-live]")) region.replaceWith(fresh.getElementById(region.id));
  const blank = fresh.querySelector("#answer").dataset.blank;
  if (!blank) return;
  if (!isEdited()) editor.value = blank;
  editor.dataset.blank = blank;
}

async function poll() {
  let running = false;
  try {
    const response = await fetch(form.dataset.stamp);
    running = response.ok;
    if (running && (await response.text()) !== document.querySelector("#bar").dataset.stamp) await update();
  } catch {
    running = false;
  }
  document.querySelector("#stopped").hidden = running;
  setTimeout(poll, POLL_MILLISECONDS);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  isGraded = true;
  update();
});
editor.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
document.addEventListener("click", (event) => {
  const source = event.target.closest("[data-fill]")?.dataset.fill;
  if (source === undefined) return;
  editor.value = source;
  isGraded = false;
  remember(false);
  update();
});
editor.addEventListener("input", () => remember(true));

const text = history.state?.text ?? sessionStorage.getItem(memory) ?? "";
history.replaceState({ text }, "");
editor.value = text || editor.value;
poll();
