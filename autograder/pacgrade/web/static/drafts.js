// Keeps what is typed in a form until it is saved. A draft includes the form's note of what its page showed, so old
// text never comes back beside a fresh note: if someone else has saved since, saving the draft is refused.

const MARK = ["ticked", "score", "comment"];
const valuesOf = (form) => [...new FormData(form)].filter(([name]) => name !== "csrf");
const markIn = (values) => JSON.stringify(values.filter(([name]) => MARK.includes(name)));

function restore(form, values) {
  const draft = new URLSearchParams(values);
  for (const field of form.querySelectorAll("input, textarea, select")) {
    if (field.matches("[type=checkbox], [type=radio]")) field.checked = draft.getAll(field.name).includes(field.value);
    else if (draft.has(field.name)) field.value = draft.get(field.name);
  }
  form.closest("details")?.setAttribute("open", "");
  form.dataset.unsaved = "";
}

for (const form of document.querySelectorAll("form:has([data-draft])")) {
  const key = form.querySelector("[data-draft]").dataset.draft;
  const keep = () => {
    sessionStorage.setItem(key, JSON.stringify(valuesOf(form)));
    form.dataset.unsaved = "";
  };
  // The browser would put back the visible fields alone.
  form.autocomplete = "off";
  const sent = history.state?.[key];
  if (form.querySelector("[data-returned]")) keep();
  else if (sessionStorage.getItem(key)) restore(form, JSON.parse(sessionStorage.getItem(key)));
  else if (sent && markIn(sent) !== markIn(valuesOf(form))) restore(form, sent);

  const discard = Object.assign(document.createElement("button"), { type: "button", className: "discard" });
  discard.textContent = "Not saved yet. Discard";
  const forget = (state) => {
    sessionStorage.removeItem(key);
    history.replaceState(state, "");
    delete form.dataset.unsaved;
  };
  discard.addEventListener("click", () => (forget(null), location.reload()));
  form.append(discard);

  form.addEventListener("input", keep);
  form.addEventListener("submit", (event) => {
    // A second click or Enter would be refused as stale, which would look like a failure.
    if (form.ariaBusy) return event.preventDefault();
    form.ariaBusy = "true";
    forget(event.submitter?.name ? null : { [key]: valuesOf(form) });
  });
}
// A page that the browser kept whole may show marks that have changed.
addEventListener("pageshow", (event) => event.persisted && location.reload());
