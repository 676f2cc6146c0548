// A problem in practice: each part is checked, or its solution shown, by itself.

import { answersOf, post, setAnswers } from "../answering/answering.js";
import { button, element } from "../answering/dom.js";

const form = document.querySelector("[data-answering]");
const memory = `practice ${location.pathname} ${form.elements.csrf.value} ${form.elements.round.value}`;

async function send(action, part, region) {
  if (part.ariaBusy) return;
  part.ariaBusy = "true";
  try {
    const { html, progress, over } = await post(form.dataset[action], [...new FormData(form), ["part", part.id]]);
    region.innerHTML = html;
    document.querySelector("#progress").innerHTML = progress;
    document.querySelector("#again").classList.toggle("primary", over);
  } catch (error) {
    region.replaceChildren(element("p", { class: "result fair" }, error.message));
  }
  part.ariaBusy = null;
  region.scrollIntoView({ block: "nearest" });
}

for (const part of form.querySelectorAll(".answer")) {
  const outcome = part.querySelector(".outcome");
  const solution = element("div", { class: "solution", "aria-live": "polite" });
  const judge = () => (part.querySelector(".ran")?.replaceChildren(), send("judge", part, outcome));
  const reveal = () => (solution.hasChildNodes() ? solution.replaceChildren() : send("solution", part, solution));
  const own = part.querySelectorAll(".tools.own > *");
  outcome.before(element("div", { class: "tools" }, button("Check answer", judge, { class: "primary" }), ...own, button("Solution", reveal)));
  part.querySelector(".tools.own")?.remove();
  outcome.after(solution);
  part.addEventListener("keydown", ({ key, target }) => key === "Enter" && target.matches("input:not(.witness input)") && judge());
}

// What has not been checked yet survives a reload.
setAnswers(form, JSON.parse(sessionStorage.getItem(memory) ?? "{}"));
form.addEventListener("input", () => sessionStorage.setItem(memory, JSON.stringify(answersOf(form))));
