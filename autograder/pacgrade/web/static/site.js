// Every page of the course site.

// Takes a private link, or the address that a refused form went to, out of the address bar.
const own = document.querySelector("[data-address]")?.dataset.address;
if (own && own !== location.pathname) history.replaceState(null, "", own);

// A page that waits for something. Its wait is spread, so that a class does not return in one instant.
const seconds = Number(document.querySelector("[data-reload]")?.dataset.reload);
if (seconds < 86400) setTimeout(() => location.reload(), 1000 * (seconds + Math.random()));

for (const form of document.querySelectorAll("form[data-once]")) {
  form.addEventListener("submit", (event) => {
    if (form.ariaBusy) event.preventDefault();
    // After the form's other listeners, which may send it by script instead.
    setTimeout(() => {
      if (event.defaultPrevented) return;
      form.ariaBusy = "true";
      setTimeout(() => (form.ariaBusy = null), 15000);
    });
  });
}

for (const input of document.querySelectorAll("[data-most]")) {
  input.addEventListener("change", () => {
    const megabytes = [...input.files].reduce((sum, file) => sum + file.size, 0) / 2 ** 20;
    input.setCustomValidity(megabytes > input.dataset.most ? `That is over the limit of ${input.dataset.most} MB.` : "");
    input.reportValidity();
  });
}

for (const input of document.querySelectorAll("[data-select]")) input.addEventListener("focus", () => input.select());
