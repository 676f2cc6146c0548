// Makes elements. Text is always added as text.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children);
  return node;
}

export const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
export const graphic = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
export const button = (text, click, attributes = {}) => element("button", { type: "button", click, ...attributes }, text);
export const AS_TYPED = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };

// Calls `move` until the pointer that went down in `event` comes up, and then `drop`.
export function follow(event, move, drop = () => {}) {
  const ended = new AbortController();
  const listen = (type, action) =>
    document.addEventListener(type, (next) => next.pointerId === event.pointerId && action(next), { signal: ended.signal });
  listen("pointermove", move);
  for (const type of ["pointerup", "pointercancel"]) listen(type, () => (ended.abort(), drop()));
  event.preventDefault();
}
