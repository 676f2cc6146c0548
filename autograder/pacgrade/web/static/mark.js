// The marking form. The server works out the score again; this only shows it.

const form = document.querySelector("#marking");
const ticks = [...form.querySelectorAll("[name=ticked]")];
const score = form.elements.score;
const within = (points) => +Math.min(Math.max(points, 0), form.dataset.most).toFixed(6);
let typed = Number(score.value); // before it is kept between zero and the part's points

function showTotal() {
  const ticked = ticks.filter((tick) => tick.checked);
  const sum = ticked.reduce((total, tick) => total + Number(tick.dataset.points), 0);
  document.querySelector("#total").value = score.value || (ticked.length ? +within(sum).toFixed(3) : "–");
}

// The solution file's criteria replace a typed score, and one that staff added moves it.
function apply(tick) {
  typed += (tick.checked ? 1 : -1) * tick.dataset.points;
  score.value = score.value === "" || "model" in tick.dataset ? "" : within(typed);
}

function setAll(isTicked, ownScore) {
  for (const tick of ticks) tick.checked = isTicked(tick);
  score.value = ownScore;
  score.dispatchEvent(new Event("input", { bubbles: true }));
}

for (const tick of ticks) tick.addEventListener("input", () => apply(tick));
score.addEventListener("input", () => (typed = Number(score.value)));
form.addEventListener("input", showTotal);
document.querySelector("#full").addEventListener("click", () => setAll((tick) => "model" in tick.dataset, ""));
document.querySelector("#zero").addEventListener("click", () => setAll(() => false, "0"));

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  const forced = event.ctrlKey || event.metaKey;
  if (!forced && event.target.matches("textarea, a, summary, [type=search], button:not(#full, #zero)")) return;
  event.preventDefault();
  // A key that is held down must not confirm marks that nobody has read.
  if (event.repeat) return;
  form.requestSubmit(event.target.closest("#new-criterion") ? form.elements.add : document.querySelector("#save"));
});
showTotal();
