// The marking form. The server works out the score again; this only shows it.

const form = document.querySelector("#marking");
const ticks = [...form.querySelectorAll("[name=ticked]")];
const score = form.elements.score;
let unsaved = "unsaved" in form.dataset;

function showTotal() {
  const ticked = ticks.filter((tick) => tick.checked);
  const sum = ticked.reduce((total, tick) => total + Number(tick.dataset.points), 0);
  const total = score.value === "" ? Math.min(Math.max(sum, 0), form.dataset.most) : Number(score.value);
  document.querySelector("#total").value = ticked.length || score.value !== "" ? +total.toFixed(3) : "–";
}

function setAll(isTicked, ownScore) {
  for (const tick of ticks) tick.checked = isTicked(tick);
  score.value = ownScore;
  unsaved = true;
  showTotal();
}

form.addEventListener("input", (event) => {
  if (event.target.name === "ticked") score.value = "";
  unsaved = true;
  showTotal();
});
document.querySelector("#full").addEventListener("click", () => setAll((tick) => "model" in tick.dataset, ""));
document.querySelector("#zero").addEventListener("click", () => setAll(() => false, "0"));

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  const forced = event.ctrlKey || event.metaKey;
  if (!forced && event.target.matches("textarea, a, summary, [type=search], button:not([type=button])")) return;
  event.preventDefault();
  // A key that is held down must not confirm marks that nobody has read.
  if (event.repeat) return;
  const adding = event.target.closest("#new-criterion");
  form.requestSubmit(adding ? form.elements.add : document.querySelector("#save"));
});

form.addEventListener("submit", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
showTotal();
