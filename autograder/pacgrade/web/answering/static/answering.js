// The question form. Each answer's state is the text in its `.carrier`; a widget only shows and edits that text.

import { board } from "./board.js";
import { element } from "./dom.js";
import { editor } from "./editor.js";
import { grid, options, steps } from "./lists.js";

const TYPING_PAUSE = 120; // milliseconds
const FIRST_RETRY = 2000;
const WIDGETS = { board, code: editor, grid, options, steps };
const SILENT = ["code", "options", "steps"]; // nothing in these can be misread
const answers = new WeakMap();
let lastReading = Promise.resolve();

export async function post(address, fields) {
  const response = await fetch(address, { method: "POST", headers: { Accept: "application/json" }, body: new URLSearchParams(fields) }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (response?.ok && reply) return reply;
  throw new Error(reply?.message ?? (response ? "The server refused that. Reload the page." : "The server cannot be reached."));
}

class Answer {
  constructor(root) {
    this.root = root;
    this.name = root.id;
    this.settings = JSON.parse(root.dataset.settings);
    this.carrier = root.querySelector(".carrier");
    this.form = this.carrier.form;
    this.place = root.querySelector(".widget");
    this.echo = root.querySelector(".echo");
    this.outcome = root.querySelector(".outcome");
    this.widget = WIDGETS[root.dataset.widget]?.(this) ?? {};
    this.carrier.addEventListener("input", () => this.changed());
    this.widget.show?.();
    if (this.text && this.isRead) this.read();
  }

  get text() {
    return this.carrier.value;
  }

  // For a widget that has changed what it shows.
  write(text) {
    if (text === this.text) return;
    this.carrier.value = this.written = text;
    this.carrier.dispatchEvent(new Event("input", { bubbles: true }));
  }

  changed() {
    if (this.text !== this.written) {
      this.written = undefined;
      this.widget.show?.();
    }
    for (const result of this.root.querySelectorAll(".outcome .result, .ran .result")) result.classList.add("stale");
    if (this.isRead) this.readSoon();
  }

  get isRead() {
    return !SILENT.includes(this.root.dataset.widget) && this.form.dataset.read;
  }

  readSoon() {
    this.echo.ariaBusy = "true";
    this.timer ??= setTimeout(() => this.read(), TYPING_PAUSE);
  }

  // The page sends one at a time, so that replies cannot overtake each other and a long page does not flood the server.
  ask(text) {
    const hidden = [...this.form.querySelectorAll("input[type=hidden]")].map((input) => [input.name, input.value]);
    const send = () => post(this.form.dataset.read, [...hidden, ["part", this.name], ["text", text]]);
    return (lastReading = lastReading.then(send).catch((error) => ({ failure: error.message })));
  }

  async read() {
    const text = this.text;
    clearTimeout(this.retry);
    this.timer = true;
    this.echo.ariaBusy = "true";
    const reply = await this.ask(text);
    this.timer = this.echo.ariaBusy = null;
    if (text !== this.text) this.readSoon();
    this.echo.classList.toggle("unread", !reply.ok);
    this.patience = reply.failure ? 2 * (this.patience ?? FIRST_RETRY / 2) : undefined;
    if (reply.failure) {
      this.echo.textContent = `How this reads cannot be shown just now. ${reply.failure}`;
      this.retry = setTimeout(() => this.timer ?? this.read(), this.patience);
    } else {
      this.echo.innerHTML = reply.html;
      if (text === this.text) this.widget.heard?.(reply);
    }
  }

  // Sends every answer, since one box may use what another defines.
  async run(address, waiting) {
    if (this.isRunning) return;
    this.isRunning = true;
    const region = this.root.querySelector(".ran") ?? this.outcome.insertAdjacentElement("beforebegin", element("div", { class: "ran", role: "status" }));
    region.replaceChildren(element("p", { class: "muted" }, waiting));
    const { verdict, tone, message } = await post(address, [...new FormData(this.form), ["part", this.name]]).catch(
      (error) => ({ verdict: "Not run", tone: "fair", message: error.message }),
    );
    region.replaceChildren(element("div", { class: `result ${tone}` }, element("b", {}, verdict), element("p", { class: "message" }, message)));
    this.isRunning = false;
  }
}

const answersIn = (form) => [...form.querySelectorAll(".answer")].map((root) => answers.get(root));

export const answersOf = (form) => Object.fromEntries(answersIn(form).map((answer) => [answer.name, answer.text]));

export function setAnswers(form, texts) {
  for (const answer of answersIn(form).filter(({ name, text }) => name in texts && texts[name] !== text)) {
    answer.carrier.value = texts[answer.name];
    answer.changed();
  }
}

for (const form of document.querySelectorAll("[data-answering]")) {
  for (const root of form.querySelectorAll(".answer")) answers.set(root, new Answer(root));
  form.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches(".answer input") && event.preventDefault());
}
