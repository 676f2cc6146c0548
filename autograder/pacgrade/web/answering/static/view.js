// The part of the line or plane that the drawing board shows, its grid, and its picture.

import { graphic } from "./dom.js";
import { tidy } from "./shapes.js";

const LINE_HEIGHT = 130;
const AXIS = 84; // where the line lies, in pixels from the top

export class View {
  constructor(isPlane) {
    this.isPlane = isPlane;
    this.svg = graphic("svg", { "aria-hidden": "true" });
  }

  // Shows all these places, with room to draw around them.
  fit(places, least) {
    const ends = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...places.map((place) => place[axis] ?? 0))));
    this.half = Math.max(least, ...ends.map(([low, high]) => 0.75 * (high - low)));
    this.centre = ends.map(([low, high]) => (low + high) / 2);
  }

  get far() {
    return 50 * this.half;
  }

  // Between grid lines. Points move by halves of it, and handles by quarters, so a handle fits between any two points.
  get unit() {
    const power = 10 ** Math.floor(Math.log10(this.half / 7));
    return power * [1, 2, 5, 10].find((times) => times * power >= this.half / 7);
  }

  get width() {
    return this.svg.parentElement.clientWidth || 320;
  }

  get height() {
    return this.isPlane ? this.width : LINE_HEIGHT;
  }

  holds(place) {
    return place.every((value, axis) => Math.abs(value - this.centre[axis]) <= this.half);
  }

  snap(place, step, region = []) {
    return place.map((value, axis) => {
      const [low, high] = region[axis] ?? [-Infinity, Infinity];
      const least = Math.ceil(tidy(Math.max(low, this.centre[axis] - 0.96 * this.half) / step));
      const most = Math.floor(tidy(Math.min(high, this.centre[axis] + 0.96 * this.half) / step));
      return axis && !this.isPlane ? 0 : tidy(step * Math.max(least, Math.min(most, Math.round(value / step))));
    });
  }

  pixels([x, y = 0]) {
    const scale = this.width / (2 * this.half);
    return [this.width / 2 + (x - this.centre[0]) * scale, (this.isPlane ? this.width / 2 : AXIS) - (y - this.centre[1]) * scale];
  }

  under({ clientX, clientY }) {
    const { left, top, width } = this.svg.getBoundingClientRect();
    const [across, down] = [clientX - left, clientY - top].map((offset) => ((2 * offset) / width - 1) * this.half);
    return [this.centre[0] + across, this.isPlane ? this.centre[1] - down : 0];
  }

  *grid() {
    const { unit, width, height, isPlane } = this;
    const every = (width * unit) / (2 * this.half) < 16 + 8 * String(tidy(Math.round(this.centre[0]) + unit)).length ? 2 : 1;
    for (const axis of isPlane ? [0, 1] : [0]) {
      for (let count = Math.ceil((this.centre[axis] - this.half) / unit); count * unit < this.centre[axis] + this.half; count++) {
        const at = this.pixels([count * unit, count * unit])[axis];
        const d = axis ? `M0 ${at}H${width}` : isPlane ? `M${at} 0V${height}` : `M${at} ${AXIS - 5}v10`;
        yield graphic("path", { d, class: isPlane && count ? "rule" : "axis" });
        const where = axis ? { x: 4, y: at - 3 } : { x: at, y: isPlane ? height - 5 : AXIS + 32, "text-anchor": "middle" };
        if (count % every === 0 && at > 20 && at < width - 20) yield graphic("text", where, String(tidy(count * unit)).replace("-", "−"));
      }
    }
    if (!isPlane) yield graphic("path", { d: `M0 ${AXIS}H${width}`, class: "axis" });
  }

  // `outlines` enclose the +1 side or, if `outside`, the -1 side. `allowed` encloses where points may go.
  paint({ outlines = [], outside = false, edged = true }, allowed) {
    const polygon = (corners, role) => graphic("polygon", { class: role, points: corners.map((at) => this.pixels(at)).join(" ") });
    const [[left, right], [bottom, top] = [-this.far, this.far]] = allowed.length ? allowed : [[]];
    this.svg.setAttribute("viewBox", `0 0 ${this.width} ${this.height}`);
    this.svg.replaceChildren(
      graphic("rect", { width: "100%", height: "100%", class: outside ? "plus" : "minus" }),
      ...outlines.map((corners) => polygon(corners, outside ? "minus" : "plus")),
      ...this.grid(),
      ...(allowed.length ? [polygon([[left, bottom], [right, bottom], [right, top], [left, top]], "allowed")] : []),
      ...(edged ? outlines.map((corners) => polygon(corners, "edge")) : []),
    );
  }

  // What lies beyond the edge is shown at the edge, so that it can be dragged back.
  position(node, place, lift = 0) {
    const [x, y] = this.pixels(place);
    node.style.left = `${Math.max(0, Math.min(this.width, x))}px`;
    node.style.top = `${Math.max(0, Math.min(this.height, y - (this.isPlane ? 0 : lift)))}px`;
  }
}
