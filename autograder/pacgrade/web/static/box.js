// One box after another. The next is fetched ahead, and an answer that takes one key is saved behind it.

import "./crop.js";

const form = () => document.querySelector("#box");
let ahead; // the next box's <main>, or null if there is none to show in place
let saves = Promise.resolve();
let unsaved = 0;
let busy = false;

async function fetchBox(address) {
  const text = await (await fetch(address)).text();
  const main = new DOMParser().parseFromString(text, "text/html").querySelector("main:has(#box)");
  if (!main) return null;
  document.adoptNode(main);
  for (const picture of main.querySelectorAll("image")) picture.decode?.().catch(() => {});
  return main;
}

function lookAhead() {
  ahead = fetchBox(form().dataset.next).catch(() => null);
}

function notice(className, text) {
  const note = Object.assign(document.createElement("p"), { className, textContent: text });
  note.role = className.includes("toast") ? "status" : "alert";
  return note;
}

// A refusal stays in view, with a link to its box, however many boxes follow.
async function send(address, body) {
  const answer = await fetch(address, { method: "POST", body })
    .then((response) => response.json())
    .catch(() => ({ refusal: "Not saved: the server did not take it." }));
  document.querySelector(`.top > [data-box="${CSS.escape(address)}"]`)?.remove();
  document.querySelector(".toast")?.remove();
  if (answer.refusal) {
    const banner = notice("banner bad", `${answer.refusal} `);
    banner.dataset.box = address;
    banner.append(Object.assign(document.createElement("a"), { href: address, textContent: "Open that box" }));
    document.querySelector(".top").append(banner);
  } else document.body.append(notice(`toast ${answer.tone || "fair"}`, answer.message));
  unsaved -= 1;
  return !answer.refusal;
}

async function goOn() {
  const address = form().dataset.next;
  const main = await ahead;
  if (main) {
    document.querySelector("main").replaceWith(main);
    history.pushState(null, "", address);
    scrollTo(0, 0);
    return lookAhead();
  }
  await saves;
  if (!document.querySelector(".top > [data-box]")) location.assign(address);
}

// Typed text may be unreadable, so its box stays until the judge has taken it.
async function save(name, value, isTyped) {
  if (busy) return;
  busy = true;
  const [address, body] = [form().action, new FormData(form())];
  body.set(name, value);
  unsaved += 1;
  saves = saves.then(() => send(address, body));
  if (!isTyped || (await saves)) await goOn();
  busy = false;
}

function saveTyped() {
  const score = document.querySelector("#score").value.trim();
  save(score ? "score" : "text", score || document.querySelector("#text").value, true);
}

document.addEventListener("submit", (event) => {
  if (event.target !== form()) return;
  event.preventDefault();
  save(event.submitter.name, event.submitter.value, false);
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("main nav a[href]");
  if (event.target.closest("#save")) saveTyped();
  if (event.target.closest("#back")) saves.then(() => history.back());
  if (link && unsaved) (event.preventDefault(), saves.then(() => location.assign(link.href)));
});
// This runs before the shortcuts. A key that is held down must not mark boxes that nobody has read.
addEventListener(
  "keydown",
  (event) => {
    const isInField = event.target.matches("#text, #score");
    if (event.repeat && (!isInField || event.key === "Enter")) (event.preventDefault(), event.stopPropagation());
    else if (isInField && event.key === "Enter") (event.preventDefault(), saveTyped());
  },
  true,
);
addEventListener("popstate", () => saves.then(() => location.reload()));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
lookAhead();
