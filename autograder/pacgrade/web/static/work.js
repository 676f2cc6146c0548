// An assignment's form: it saves itself, runs the public checks, and keeps an exam's clock.

import { answersOf, setAnswers } from "./answering/answering.js";

const form = document.getElementById("work");
const status = document.getElementById("saved");
const PAUSE = 600, LONGEST_PAUSE = 3000, RETRY = 3000; // milliseconds

// By part, each text that the server may hold: more than one while a save has had no answer.
// It starts from what the server sent, since on a slow connection typing may begin before this script does.
const held = Object.fromEntries(Object.keys(answersOf(form)).map((name) => [name, [form.elements[`answer:${name}`].defaultValue]]));
// A page that comes back with a refusal may show texts that were never stored.
if ("refused" in form.dataset) for (const texts of Object.values(held)) texts.push(null);
const unsaved = () => Object.entries(answersOf(form)).filter(([name, text]) => held[name].some((other) => other !== text));
const asFields = (answers) => Object.fromEntries(answers.map(([name, text]) => [`answer:${name}`, text]));

function say(text, tone = "") {
  if (status.textContent !== text) Object.assign(status, { textContent: text, className: tone });
}

async function ask(address, fields) {
  const body = fields && new URLSearchParams({ csrf: form.elements.csrf.value, ...fields });
  const options = { method: body ? "POST" : "GET", body, headers: { Accept: "application/json" } };
  const response = await fetch(address, { ...options, signal: AbortSignal.timeout(address === form.action ? 30000 : 300000) });
  const reply = await response.json();
  if (!response.ok) throw Object.assign(new Error(reply.message), { status: response.status });
  if ("seconds_left" in reply) setClock(reply.seconds_left);
  return reply;
}

// The browser keeps an answer until the server has it. It comes back after a crash, but never over newer work.
function keepUnsaved() {
  const kept = unsaved().map(([name, text]) => [name, text, held[name]]);
  try {
    if (kept.length) localStorage.setItem(form.dataset.store, JSON.stringify(kept));
    else localStorage.removeItem(form.dataset.store);
  } catch {} // storage is full or switched off
}

function recover() {
  const kept = JSON.parse(localStorage.getItem(form.dataset.store) ?? "[]");
  setAnswers(form, Object.fromEntries(kept.filter(([name, , before]) => before.includes(held[name]?.[0]))));
  save();
}

let timer, since = 0, turn = Promise.resolve();
// One at a time, so that an older text never overtakes a newer one.
const save = () => (turn = turn.then(send));

async function send() {
  clearTimeout(timer);
  since = 0;
  const sending = unsaved();
  for (const [name, text] of sending) held[name] = [...new Set([...held[name], text])];
  keepUnsaved();
  if (!sending.length) return status.textContent === "Saving…" && say("");
  try {
    await ask(form.action, asFields(sending));
    for (const [name, text] of sending) held[name] = [text];
    keepUnsaved();
    if (!unsaved().length) say(clock ? "Saved" : "Draft saved, but not handed in");
  } catch (error) {
    say(error.status ? error.message : "Not saved yet: no connection. Trying again…", "bad");
    if (error.status !== 409 && error.status !== 400) timer = setTimeout(save, RETRY);
  }
}

// Another tab or device may have saved since this page was drawn. Its answers fill the boxes that were left alone here.
async function catchUp() {
  const { answers } = await ask(form.action, { whole: "" });
  const typed = new Set(unsaved().map(([name]) => name));
  const newer = Object.entries(answers).filter(([name, text]) => name in held && !typed.has(name) && held[name][0] !== text);
  setAnswers(form, Object.fromEntries(newer));
  const shown = answersOf(form);
  for (const [name] of newer) held[name] = [shown[name]];
  if (newer.length) await send();
}
const refresh = () => (turn = turn.then(catchUp).catch(() => {}));
addEventListener("focus", refresh);
addEventListener("pageshow", (event) => event.persisted && refresh());

// A hand-in takes the stored draft, so it sends only what changed here, and an old page wipes nothing.
form.addEventListener("formdata", ({ formData }) => {
  const typed = asFields(unsaved());
  for (const field of [...formData.keys()]) if (field.startsWith("answer:") && !(field in typed)) formData.delete(field);
});

form.addEventListener("input", (event) => {
  event.target.closest(".answer")?.querySelector(".checked")?.remove();
  if (!unsaved().length) return;
  keepUnsaved();
  if (status.className !== "bad") say("Saving…");
  since ||= Date.now();
  clearTimeout(timer);
  timer = setTimeout(save, Math.min(PAUSE, since + LONGEST_PAUSE - Date.now()));
});

let leaving = false;
addEventListener("beforeunload", (event) => leaving || !unsaved().length || (save(), event.preventDefault()));
addEventListener("online", save);
document.addEventListener("visibilitychange", () => (document.hidden ? save() : (askClock(), refresh())));

async function runChecks(address) {
  say("Checking…");
  await save();
  try {
    const { checks, notes } = await ask(address, asFields(unsaved()));
    for (const old of form.querySelectorAll(".checked")) old.remove();
    for (const { name, words, tone, message } of checks) {
      const line = Object.assign(document.createElement("p"), { className: `checked message ${tone}` });
      line.append(Object.assign(document.createElement("span"), { className: "verdict", textContent: words }), message);
      document.getElementById(name)?.querySelector(".outcome").before(line);
    }
    const passed = checks.filter((check) => check.tone === "good").length;
    say([`${passed} of ${checks.length} public checks pass.`, ...notes.slice(0, 1)].join(" "));
    form.querySelector(".checked.bad")?.scrollIntoView({ block: "center" });
  } catch (error) {
    say(error.status ? error.message : "The checks did not run: no connection.", "bad");
  }
}

form.addEventListener("submit", (event) => {
  const button = event.submitter?.id ?? "save";
  if (button !== "save" && button !== "check") return (leaving = true);
  event.preventDefault();
  if (button === "check") runChecks(event.submitter.formAction);
  else save();
});

// The server's clock rules. This one only counts down between its answers.
const clock = document.getElementById("clock");
let ends;
const setClock = (seconds) => (ends = Date.now() + 1000 * seconds);
const askClock = () => clock && ask(clock.dataset.ask).catch(() => {});

async function tick() {
  const left = Math.max(0, Math.ceil((ends - Date.now()) / 1000));
  const [hours, minutes, seconds] = [left / 3600, (left / 60) % 60, left % 60].map(Math.floor);
  const pad = (number) => String(number).padStart(2, "0");
  clock.textContent = left ? `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds)} left` : "Time is up";
  clock.className = left <= 60 ? "bad" : left <= 300 ? "fair" : "";
  if (left === 300 || left === 60) say(`${left / 60} minute${left > 60 ? "s" : ""} left.`, "fair");
  if (left <= 3) await save();
  if (!left && (await askClock())?.over) return (leaving = true), location.reload();
  for (const question of form.querySelectorAll(".asked")) question.inert = ends <= Date.now();
  setTimeout(tick, left ? (ends - Date.now()) % 1000 || 1000 : 3000);
}

if (clock) {
  form.querySelector(".finish").addEventListener("toggle", () => {
    const blank = [...form.querySelectorAll(".carrier")].filter((box) => ["", box.dataset.stub?.trim()].includes(box.value.trim()));
    document.getElementById("blank").textContent = blank.length ? `${blank.length} answer${blank.length > 1 ? "s are" : " is"} still blank.` : "";
  });
  setClock(clock.dataset.left);
  tick();
  setInterval(askClock, 60000);
}
recover();
