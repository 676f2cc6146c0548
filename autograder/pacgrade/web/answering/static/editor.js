// A box for Python: the browser's own text area, over a copy of its text that has colours and line numbers.

import { button, element } from "./dom.js";

const INDENT = "    ";
const KEYWORDS =
  "False None True and as assert break class continue def del elif else except finally for from global if import in " +
  "is lambda nonlocal not or pass raise return try while with yield";
const TOKEN = new RegExp(
  String.raw`(?<comment>#.*)|(?<string>"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?)` +
    String.raw`|\b(?<keyword>${KEYWORDS.replaceAll(" ", "|")})\b|(?<figure>\d[\w.]*)|\w+|[^]`,
  "g",
);

function coloured(code) {
  const lines = [element("div")];
  for (const token of code.matchAll(TOKEN)) {
    const role = Object.keys(token.groups).find((name) => token.groups[name]);
    token[0].split("\n").forEach((piece, index) => {
      if (index) lines.push(element("div"));
      lines.at(-1).append(role ? element("span", { class: `py-${role}` }, piece) : piece);
    });
  }
  for (const line of lines) line.normalize();
  return lines;
}

// Unlike setting the value, this keeps Undo working.
function replace(area, start, end, text) {
  area.setSelectionRange(start, end);
  document.execCommand(text ? "insertText" : "delete", false, text);
}

// Whether the key was one that edits indentation.
function indent(area, { key, shiftKey }) {
  const { value, selectionStart: start, selectionEnd: end } = area;
  const lineStart = value.slice(0, start).lastIndexOf("\n") + 1;
  const before = value.slice(lineStart, start);
  if (key === "Enter") {
    replace(area, start, end, `\n${before.match(/^ */)[0]}${/^[^#]*:\s*$/.test(before) ? INDENT : ""}`);
  } else if (key === "Backspace" && start === end && /^( {4})+$/.test(before)) {
    replace(area, start - INDENT.length, end, "");
  } else if (key === "Tab" && start === end && !shiftKey) {
    replace(area, start, end, INDENT);
  } else if (key === "Tab") {
    const lines = value.slice(lineStart, end);
    const moved = shiftKey ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
    if (moved !== lines) replace(area, lineStart, end, moved);
    if (start !== end) area.setSelectionRange(lineStart, lineStart + moved.length);
  } else return false;
  return true;
}

export function editor(answer) {
  const { carrier: area, form, settings } = answer;
  const copy = element("div", { class: "copy", "aria-hidden": "true" });
  const check = () => form.dataset.check && answer.run(form.dataset.check, "Running the public checks…");
  const tools = element("div", { class: "tools own" });
  if (form.dataset.check) tools.append(button("Run checks", check));
  if (form.dataset.prove && settings.provable) tools.append(button("Prove", () => answer.run(form.dataset.prove, "Looking for a proof…")));
  const keys = element("p", { class: "keys" }, "Ctrl+Enter runs the checks. Tab indents; Esc, then Tab, leaves the box.");
  answer.place.append(element("div", { class: "python" }, copy, area), keys, tools);

  // Tab passes through the box until the student starts to work in it.
  let isEditing = false;
  area.addEventListener("pointerdown", () => (isEditing = true));
  area.addEventListener("blur", () => (isEditing = false));
  area.addEventListener("keydown", (event) => {
    if (event.key === "Escape") isEditing = false;
    else if (!["Tab", "Shift"].includes(event.key)) isEditing = true;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) check();
    else if (!isEditing || event.isComposing || event.ctrlKey || event.metaKey || event.altKey || !indent(area, event)) return;
    event.preventDefault();
    event.stopPropagation();
  });
  return { show: () => copy.replaceChildren(...coloured(area.value)) };
}
