// Switches between a scanned box and its whole page.

document.addEventListener("click", (event) => {
  if (!event.target.closest("#whole")) return;
  for (const scan of document.querySelectorAll("svg.scan")) {
    if (scan.dataset.whole === scan.getAttribute("viewBox")) continue;
    scan.classList.toggle("whole");
    const view = scan.getAttribute("viewBox");
    scan.setAttribute("viewBox", scan.dataset.whole);
    scan.dataset.whole = view;
  }
});
