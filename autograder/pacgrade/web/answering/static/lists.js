// Options to tick, steps to put in order, and the cells of a list or table.

import { AS_TYPED, button, element, follow } from "./dom.js";

const lettersOf = (text) => [...new Set(text.toUpperCase().match(/[A-Z]/g) ?? [])];

export function options(answer) {
  const { many, alone = [] } = answer.settings;
  const list = answer.root.querySelector(".choices");
  const boxes = [...list.children].map((item) => {
    const box = element("input", { type: many ? "checkbox" : "radio", name: `tick:${answer.name}`, value: item.dataset.letter });
    item.append(element("label", {}, box, ...item.children));
    return box;
  });
  const write = () => answer.write(boxes.filter((box) => box.checked).map((box) => box.value).join(", "));
  list.addEventListener("input", ({ target }) => {
    for (const box of boxes) if (box !== target && (alone.includes(box.value) || alone.includes(target.value))) box.checked = false;
    write();
  });
  answer.carrier.hidden = true;
  return { show: () => boxes.forEach((box) => (box.checked = lettersOf(answer.text).includes(box.value))) };
}

export function steps(answer) {
  const spare = answer.root.querySelector(".choices");
  const chosen = element("ol", { class: "choices chosen" });
  const news = element("p", { class: "unseen", role: "status" });
  const items = Object.fromEntries([...spare.children].map((item) => [item.dataset.letter, item]));

  // Only the keyboard is followed down the page: a finger wants to add the next step.
  let byKeyboard = false;
  answer.place.addEventListener("keydown", () => (byKeyboard = true), true);
  answer.place.addEventListener("pointerdown", () => (byKeyboard = false), true);

  function settle(item, control) {
    const letters = [...chosen.children].map((each) => each.dataset.letter);
    const place = letters.indexOf(item.dataset.letter) + 1;
    answer.write(letters.join(", "));
    show();
    news.textContent = `Step ${item.dataset.letter} is ${place ? `number ${place} of ${letters.length}` : "not used"}.`;
    item.querySelector(control)?.focus({ preventScroll: !byKeyboard });
  }

  function shift(item, by, control) {
    if (item.parentElement !== chosen) return;
    if (by < 0) item.previousElementSibling?.before(item);
    else item.nextElementSibling?.after(item);
    settle(item, control);
  }

  function drag(item, { clientX: x, clientY: y }) {
    const { left, right, top, bottom } = chosen.getBoundingClientRect();
    const list = x >= left && x <= right && y >= top - 20 && y <= bottom + 20 ? chosen : spare;
    if (list === spare && item.parentElement === spare) return;
    const isBelow = (other) => other !== item && other.getBoundingClientRect().top + other.offsetHeight / 2 > y;
    list.insertBefore(item, [...list.children].find(isBelow) ?? null);
  }

  for (const [letter, item] of Object.entries(items)) {
    const control = (role, sign, label, action) =>
      button(sign, action, { class: role, "aria-label": `${label} step ${letter}`, "aria-describedby": `${answer.name}-${letter}` });
    item.append(
      element("span", { class: "moves" },
        control("add", "Add", "Add", () => (chosen.append(item), settle(item, ".remove"))),
        control("up", "↑", "Move up", () => shift(item, -1, ".up")),
        control("down", "↓", "Move down", () => shift(item, 1, ".down")),
        control("remove", "✕", "Remove", () => (spare.append(item), settle(item, ".add"))),
      ),
    );
    item.addEventListener("keydown", (event) => {
      const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (by) event.preventDefault(), shift(item, by, `.${event.target.className}`);
    });
    item.addEventListener("pointerdown", (event) => {
      // A finger drags by the letter, so that it can still scroll the page.
      const isGrip = event.pointerType === "mouse" ? !event.target.closest("button") : event.target.matches(".letter");
      if (!isGrip || event.button || answer.root.disabled) return;
      item.classList.add("dragged");
      follow(event, (moved) => drag(item, moved), () => (item.classList.remove("dragged"), settle(item, ".none")));
    });
  }

  function show() {
    const letters = lettersOf(answer.text).filter((letter) => letter in items);
    chosen.replaceChildren(...letters.map((letter) => items[letter]));
    spare.replaceChildren(...Object.keys(items).filter((letter) => !letters.includes(letter)).map((letter) => items[letter]));
  }

  const column = (title, list) => element("div", {}, element("p", { class: "label" }, title), list);
  answer.carrier.hidden = true;
  answer.place.append(element("div", { class: "steps" }, column("Steps to choose from", spare), column("Your steps, in order", chosen)), news);
  return { show };
}

export function grid(answer) {
  const { shape } = answer.settings;
  const [rows, columns] = shape.length === 2 ? shape : [1, shape[0]];
  const label = (row, column) => (shape.length === 2 ? `Row ${row + 1}, column ${column + 1}` : `Entry ${column + 1}`);
  const cells = Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => element("input", { "aria-label": label(row, column), ...AS_TYPED })),
  );
  const flat = cells.flat();
  const table = element("div", { class: `cells ${shape.length === 2 ? "" : "wrapping"}` }, ...cells.map((row) => element("div", {}, ...row)));

  function written() {
    if (flat.every((cell) => !cell.value.trim())) return "";
    const lines = cells.map((row) => `[${row.map((cell) => cell.value.replace(/[[\];]/g, "").trim() || "?").join("; ")}]`);
    return shape.length === 2 ? `[${lines.join("; ")}]` : lines[0];
  }

  table.addEventListener("input", () => answer.write(written()));
  table.addEventListener("paste", (event) => {
    const pasted = event.clipboardData.getData("text").replace(/[[\]]/g, "").trim().split(/\s*(?:[;\t\n]|, )\s*/);
    if (pasted.length < 2) return;
    event.preventDefault();
    flat.slice(flat.indexOf(event.target)).forEach((cell, index) => (cell.value = pasted[index] ?? cell.value));
    answer.write(written());
  });
  answer.place.prepend(table);
  return {
    heard() {
      const empty = flat.filter((cell) => !cell.value.trim()).length;
      if (!table.hidden && empty && answer.text) answer.echo.textContent = `Fill in every entry: ${empty} still empty.`;
    },
    show() {
      const entries = answer.text.replace(/[[\]]/g, "").split("; ");
      flat.forEach((cell, index) => (cell.value = entries[index] === "?" ? "" : (entries[index] ?? "")));
      // A text that the cells cannot hold is shown as it is.
      table.hidden = written() !== answer.text;
      answer.carrier.hidden = !table.hidden;
    },
  };
}
