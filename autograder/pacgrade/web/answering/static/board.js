// A shattering certificate as a drawing: points to drag, and a shape for each of their labellings.
// Its text is "[points]; [witnesses]". The server says which labelling each shape gives, so what ticks is what grades.

import { AS_TYPED, button, element, follow } from "./dom.js";
import { TOOLS, pairs, tidy } from "./shapes.js";
import { View } from "./view.js";

const MAX_POINTS = 12;
const MAX_LISTED = 7; // points whose labellings are all listed
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const sum = (place, change) => place.map((value, axis) => value + change[axis]);
const middle = (places) => [0, 1].map((axis) => places.reduce((total, place) => total + place[axis], 0) / places.length);
const spelt = (labels) => labels.replaceAll("-", "−");
const labellings = (count) => (count ? labellings(count - 1).flatMap((rest) => [`${rest}-`, `${rest}+`]) : [""]);

export const board = (answer) => new Board(answer);

class Board {
  constructor(answer) {
    const { dimension, tool, pinned, region } = answer.settings;
    Object.assign(this, { answer, settings: answer.settings, tool: TOOLS[tool], view: new View(dimension === 2), grips: [], piece: 0 });
    const corners = region.length ? [0, 1].map((end) => region.map((ends) => ends[end])) : [];
    this.fixed = [...corners, ...pinned.map(({ at }) => at)];
    if (this.tool?.atOrigin) this.fixed.push(...this.fixed.map((at) => at.map((value) => -value)));
    this.view.fit(this.fixed.length ? this.fixed : [[0, 0]], corners.length ? 1e-6 : 6);
    this.build();
    new ResizeObserver(() => this.draw()).observe(this.sheet);
  }

  build() {
    const { answer, tool, settings, view } = this;
    const { noun, size, witnesses } = settings;
    const edit = (action) => () => this.current?.handles?.length && this.adjust(action);
    this.sheet = element("div", { class: "sheet", pointerdown: (event) => this.sketch(event) }, view.svg);
    this.count = element("p", { class: "tally", role: "status" });
    this.chips = element("div", { class: "labellings", role: "group", "aria-label": "Labellings" });
    this.typed = element("input", { ...AS_TYPED, change: () => this.type(), keydown: ({ key }) => key === "Enter" && this.type() });
    this.forShape = [
      tool?.flip && button("Swap sides", edit((shape) => tool.flip(shape, this.piece))),
      tool?.turn && button("Turn", edit(tool.turn)),
      button("Delete", () => this.remove()),
    ].filter(Boolean);
    const pointTools = size ? [] : [button("Add point", () => this.addPoint(true)), button("Remove point", () => this.removePoint())];
    const zoom = (sign, label, factor) => button(sign, () => this.zoom(factor), { "aria-label": label });
    const shapeTools = [
      element("div", { class: "tools" },
        button(`New ${tool?.many ? "set" : noun}`, () => this.begin(true), { class: "new" }),
        ...(tool?.many ? [(this.more = button(`Add ${tool.many}`, () => this.addPiece()))] : []),
        ...this.forShape,
      ),
      element("label", { class: "witness" }, "This witness", this.typed),
    ];
    const how = witnesses && tool ? `Drag the points. Drag on an empty place to draw a new ${tool.many ?? noun}${tool.how ?? ""}.` : "Drag the points.";
    this.canvas = element("div", { class: `board ${view.isPlane ? "plane" : "line"}` },
      element("div", {}, this.sheet, element("div", { class: "tools" }, ...pointTools, zoom("−", "Zoom out", 2), zoom("+", "Zoom in", 0.5))),
      element("div", {},
        element("p", { class: "keys" }, `${how} Arrow keys move a point or handle, further with Shift.`),
        ...(witnesses ? [...shapeTools, this.count, this.chips] : []),
      ),
    );
    this.restart = button("Replace the text by a new drawing", () => (this.clear(), this.save()), { hidden: true });
    const check = button("Run checks", () => answer.run(answer.form.dataset.check, "Running the public checks…"));
    this.source = element("details", { class: "help" },
      element("summary", {}, "The same answer as text"),
      element("p", { class: "keys" }, `Type the points${witnesses ? ", a semicolon and the witnesses" : ""}, or Python that sets ${answer.name}.`),
      answer.carrier,
      element("div", { class: "tools" }, ...(answer.form.dataset.check ? [check] : []), this.restart),
    );
    answer.place.append(this.canvas, this.source);
    this.clear();
  }

  clear() {
    this.setPoints(this.settings.pinned);
    while (this.points.length < (this.settings.size ?? 1)) this.addPoint();
    Object.assign(this, { shapes: [], current: null, goal: "" });
    this.enable(true);
  }

  // The board is off while the text holds something that it does not show, lest a drag overwrite that.
  enable(isOn) {
    this.canvas.inert = !isOn;
    this.restart.hidden = isOn;
    this.draw();
  }

  show() {
    if (this.answer.text.trim()) this.enable(false);
    else this.clear();
  }

  heard({ drawing }) {
    if (this.answer.text === this.answer.written) {
      this.ordered().forEach((shape, index) => {
        const { labels, outlines } = drawing?.shapes[index] ?? {};
        Object.assign(shape, { labels, outlines });
      });
      this.isLabelled = true;
      this.draw();
    } else if (drawing) this.load(drawing);
    else if (this.answer.text.trim()) this.source.open = true;
  }

  load({ points, shapes }) {
    const places = points.map(({ at }) => at);
    if (!places.every((place) => this.view.holds(place))) this.view.fit([...this.fixed, ...places], this.view.half);
    this.setPoints(points);
    this.shapes = shapes.map((shape) => this.withHandles(shape));
    Object.assign(this, { current: this.shapes.at(-1), piece: 0, isLabelled: true });
    this.enable(true);
  }

  withHandles(shape) {
    return { ...shape, ...(shape.numbers?.length ? this.tool.read(shape.numbers, this.view) : { handles: [], sign: 1 }) };
  }

  // Without a tool, the server outlines the last witness.
  ordered() {
    return this.tool || !this.current ? this.shapes : [...this.shapes.filter((shape) => shape !== this.current), this.current];
  }

  text(shapes = this.ordered()) {
    const points = `[${this.points.map(({ text }) => text).join(", ")}]`;
    return this.settings.witnesses ? `${points}; [${shapes.map(({ text }) => text).join(", ")}]` : points;
  }

  save() {
    if (!this.view.isPlane) this.points.sort((a, b) => a.at[0] - b.at[0]);
    if (this.text() !== this.answer.text) this.isLabelled = false;
    this.answer.write(this.text());
    this.draw();
  }

  // A button that is dragged, or moved by the arrow keys. `place` gives where it is, and `move` puts it elsewhere.
  handle(role, steps, place, move) {
    const { view } = this;
    const node = element("button", { type: "button", class: role });
    node.addEventListener("pointerdown", (event) => {
      if (event.button || this.answer.root.disabled) return;
      const offset = sum(place(), view.under(event).map((value) => -value));
      node.focus({ preventScroll: true });
      follow(event, (moved) => move(sum(view.under(moved), offset), view.unit / steps));
    });
    node.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const step = view.unit / steps;
      move(sum(place(), ARROWS[event.key].map((way) => way * step * (event.shiftKey ? 4 : 1))), step);
    });
    return node;
  }

  setPoints(points) {
    for (const { node } of this.points ?? []) node.remove();
    this.points = [];
    for (const { at, text } of points) this.place({ at: [at[0], at[1] ?? 0], text });
  }

  place(point) {
    point.isPinned = this.settings.pinned.some(({ text }) => text === point.text);
    const move = (at, step) => point.isPinned || (Object.assign(point, this.pointAt(at, step)), this.save());
    point.node = this.handle(`point ${point.isPinned ? "pinned" : ""}`, 2, () => point.at, move);
    point.node.addEventListener("focus", () => (this.lastPoint = point));
    this.sheet.insertBefore(point.node, this.grips[0] ?? null);
    this.points.push(point);
  }

  pointAt(place, step) {
    const at = this.view.snap(place, step, this.settings.region);
    return { at, text: this.view.isPlane ? `(${at.join(", ")})` : `${at[0]}` };
  }

  // In the first free place along a row, which gives nothing away.
  addPoint(isAsked) {
    const { centre, unit, isPlane } = this.view;
    const rows = isPlane ? [0, -2, 2] : [0];
    const places = [2, 1, 0.5].flatMap((gap) => rows.flatMap((up) => [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5].map((count) => [count * gap * unit, up * unit])));
    const isFree = (point) => this.points.every(({ at }) => Math.hypot(at[0] - point.at[0], at[1] - point.at[1]) > unit / 3);
    const options = places.map((change) => this.pointAt(sum(centre, change), unit / 2));
    if (isAsked && this.points.length === MAX_POINTS) return;
    this.place(options.find(isFree) ?? options[0]);
    if (!isAsked) return;
    const { node } = this.points.at(-1);
    this.goal = "";
    this.save();
    node.focus();
  }

  removePoint() {
    const free = this.points.filter((point) => !point.isPinned);
    const point = free.includes(this.lastPoint) ? this.lastPoint : free.at(-1);
    if (!point || this.points.length === 1) return;
    point.node.remove();
    this.points = this.points.filter((other) => other !== point);
    this.goal = "";
    this.save();
  }

  zoom(factor) {
    const { view } = this;
    const [half, centre] = [view.half, view.centre];
    if (factor < 1 && !this.tool?.atOrigin) view.centre = middle(this.points.map(({ at }) => at));
    view.half *= factor;
    if (view.half < 0.01 || view.half > 1e5 || !this.points.every(({ at }) => view.holds(at))) Object.assign(view, { half, centre });
    this.draw();
  }

  reshape(action) {
    action(this.current);
    this.current.handles = this.current.handles.map((at) => at.map(tidy));
    this.current.text = this.tool.write(this.current);
    this.save();
  }

  // The only shape that gives its labelling leaves a copy behind, so that a tick is never dragged away.
  adjust(action) {
    const { current, shapes } = this;
    const isOnly = this.isLabelled && current.labels && shapes.every((shape) => shape === current || shape.labels !== current.labels);
    if (isOnly) shapes.splice(shapes.indexOf(current), 0, structuredClone(current));
    this.reshape(action);
  }

  // Starts a shape. One that added no labelling makes way for it.
  begin(byButton) {
    const { current, tool } = this;
    const isSpare = this.isLabelled && this.shapes.some((shape) => shape !== current && shape.labels === current?.labels);
    if (isSpare) this.shapes = this.shapes.filter((shape) => shape !== current);
    this.current = null;
    if (!tool) return this.draw(), this.typed.focus();
    const handles = byButton && !tool.many ? (current?.handles.length ? [...current.handles] : this.starter()) : [];
    this.shapes.push((this.current = { handles, sign: current?.sign ?? 1, axis: current?.axis }));
    this.piece = 0;
    if (byButton) this.reshape(() => {}), (this.grips[0] ?? this.more).focus();
  }

  starter() {
    const { centre, unit } = this.view;
    return [[-3.25, 1.25], [-1.25, 3.25]].slice(0, this.tool.grips).map((at) => this.view.snap(sum(centre, at.map((count) => count * unit)), unit / 4));
  }

  hasRoom() {
    return this.tool.many && this.current && this.current.handles.length < 2 * this.settings.pieces;
  }

  addPiece() {
    if (!this.hasRoom()) this.begin();
    this.reshape(({ handles }) => handles.push(...this.starter()));
    this.grips.at(-3).focus();
  }

  sketch(event) {
    const { view, tool } = this;
    if (event.target.closest("button") || event.button || !tool || !this.settings.witnesses || this.answer.root.disabled) return;
    const snapped = (pointer) => view.snap(view.under(pointer), view.unit / 4);
    const start = snapped(event);
    let isBegun = false;
    const stretch = (pointer) => {
      if (!isBegun && tool.grips === 2 && `${snapped(pointer)}` === `${start}`) return;
      if (!isBegun) {
        if (!this.hasRoom()) this.begin();
        this.piece = this.current.handles.length / tool.grips;
        this.current.handles.push(...Array(tool.grips).fill(start));
      }
      isBegun = true;
      this.reshape(({ handles }) => handles.splice(-1, 1, snapped(pointer)));
    };
    stretch(event);
    follow(event, stretch);
  }

  remove() {
    this.shapes = this.shapes.filter((shape) => shape !== this.current);
    this.current = this.shapes.at(-1);
    this.piece = 0;
    this.save();
    if (!this.current) this.canvas.querySelector(".new").focus();
  }

  // A typed witness is taken only if it can be read, so that one slip does not spoil the others.
  async type() {
    const typed = this.typed.value.trim();
    const { current, answer } = this;
    if (!typed || typed === current?.text || this.isTyping) return;
    this.isTyping = true;
    const text = /^[^[(].*,|^\(.*\).*,/.test(typed) ? `[${typed}]` : typed;
    const reply = await answer.ask(this.text([{ text }]));
    this.isTyping = false;
    if (reply.drawing?.shapes.length !== 1) {
      answer.echo.classList.add("unread");
      if (reply.html) answer.echo.innerHTML = reply.html;
      else answer.echo.textContent = reply.failure ?? "Type one witness.";
      return;
    }
    const shape = this.withHandles(reply.drawing.shapes[0]);
    this.shapes = [...this.shapes.filter((other) => other !== current), shape];
    if (this.current === current) this.current = shape;
    this.piece = 0;
    this.save();
  }

  choose(labels) {
    const giving = this.shapes.filter((shape) => shape.labels === labels);
    this.goal = giving.length || this.goal === labels ? "" : labels;
    if (giving.length) Object.assign(this, { current: giving[(giving.indexOf(this.current) + 1) % giving.length], piece: 0 });
    if (this.tool || !giving.length) this.draw();
    else this.save();
  }

  draw() {
    const { view, tool, current } = this;
    if (!this.shapes) return;
    const isDrawn = tool && current && (current.handles.length || tool.many);
    view.paint(isDrawn ? { outlines: tool.outlines(current, view), outside: tool.outside?.(current) } : { outlines: current?.outlines, edged: false }, this.settings.region);
    const given = new Set(this.shapes.map(({ labels }) => labels).filter((labels) => labels?.length === this.points.length));
    if (given.has(this.goal)) this.goal = "";
    this.points.forEach(({ node, at, text, isPinned }, index) => {
      const sign = (this.goal || current?.labels || "")[index] ?? "";
      view.position(node, at);
      Object.assign(node.dataset, { sign: spelt(sign), number: index + 1 });
      node.classList.toggle("wanted", Boolean(this.goal));
      node.ariaLabel = `${isPinned ? "Fixed point" : "Point"} ${index + 1} at ${text}${sign && `, ${this.goal ? "wanted" : "labelled"} ${sign}1`}`;
    });
    this.drawGrips();
    this.drawTally(given);
    for (const node of this.forShape) node.disabled = !current;
    if (this.shownText !== current?.text) this.typed.value = (this.shownText = current?.text) ?? "";
  }

  // Each piece has a grip for each handle and, if it has two, one between them that moves both.
  drawGrips() {
    const { view, tool } = this;
    const pieces = pairs((this.current?.handles ?? []).map((_, index) => index), tool?.grips);
    this.groups = pieces.flatMap((piece) => [...piece.map((index) => [index]), ...(piece.length > 1 ? [piece] : [])]);
    const placeOf = (number) => middle(this.groups[number].map((index) => this.current.handles[index]));
    for (const node of this.grips.splice(this.groups.length)) node.remove();
    this.groups.forEach((group, number) => {
      const move = (to, step) => {
        const moved = this.groups[number];
        const change = sum(to, placeOf(number).map((value) => -value)).map((value) => step * Math.round(value / step));
        this.adjust(({ handles }) => moved.forEach((index) => (handles[index] = view.snap(sum(handles[index], change), step))));
      };
      if (!this.grips[number]) {
        this.sheet.append((this.grips[number] = this.handle(group.length > 1 ? "grip whole" : "grip", 4, () => placeOf(number), move)));
        this.grips[number].addEventListener("focus", () => (this.piece = Math.floor(group[0] / tool.grips)));
      }
      const at = placeOf(number).map((value) => Number(value.toFixed(4)));
      view.position(this.grips[number], at, group.length > 1 ? 66 : 40);
      const what = group.length > 1 ? "Middle" : `Handle ${group[0] + 1}`;
      this.grips[number].ariaLabel = `${what} of the ${tool.many ?? this.settings.noun}, at ${view.isPlane ? `(${at.join(", ")})` : at[0]}`;
    });
  }

  drawTally(given) {
    const count = this.points.length;
    const all = count <= MAX_LISTED ? labellings(count) : [];
    if (this.chips.children.length !== all.length) this.chips.replaceChildren(...all.map((labels) => button(spelt(labels), () => this.choose(labels))));
    all.forEach((labels, index) => {
      const chip = this.chips.children[index];
      chip.classList.toggle("ticked", given.has(labels));
      chip.ariaPressed = labels === (this.goal || this.current?.labels);
      chip.ariaLabel = `${spelt(labels)}, ${given.has(labels) ? "done" : "to do"}`;
    });
    const isDone = given.size === 2 ** count;
    const tally = `${given.size} of ${2 ** count} labellings${isDone ? ": your points are shattered" : ""}`;
    if (this.count.textContent !== tally) this.count.textContent = tally;
    this.count.classList.toggle("good", isDone);
  }
}
