// The next paper does not open while this one has answers that are not saved.

document.querySelector("#open").addEventListener("submit", (event) => {
  if (!document.querySelector("#paper[data-unsaved]")) return;
  event.preventDefault();
  document.querySelector("#unsaved").hidden = false;
});
