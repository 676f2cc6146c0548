// The drawing board's tools. A shape is {handles, sign}: places to drag, and which side is +1.
// A tool reads one from a witness's numbers, writes it as a witness, and outlines it. The server labels the points.
//   grips     the handles of one piece        outside   whether the outlines enclose the -1 side
//   how       ends the sentence on drawing one    atOrigin  whether the origin must be in view
//   flip      swaps the sides of a piece      many      whether a witness is a list of pieces

export const tidy = (number) => Number(number.toFixed(10)) + 0;
export const pairs = (items, size = 2) => items.flatMap((_, at) => (at % size ? [] : [items.slice(at, at + size)]));

const list = (...items) => `(${items.map((item) => (Array.isArray(item) ? list(...item) : tidy(item))).join(", ")})`;
const along = (handles, axis) => handles.map((handle) => handle[axis]).sort((a, b) => a - b);
const onLine = (numbers, sign = 1) => ({ handles: numbers.map((x) => [x, 0]), sign });
const box = ([left, right], [bottom, top]) => [[left, bottom], [right, bottom], [right, top], [left, top]];
const band = (ends, view) => box(ends, [-view.far, view.far]);
const ring = ([x, y], radius) =>
  Array.from({ length: 120 }, (_, step) => [x + radius * Math.cos((step * Math.PI) / 60), y + radius * Math.sin((step * Math.PI) / 60)]);
const signed = { flip: (shape) => (shape.sign *= -1), outside: (shape) => shape.sign < 0 };

// +1 lies to the left of the way from the first handle to the second.
const weights = ([[x, y], [u, v]]) => [y - v, u - x, x * v - u * y];

function through([a, b, c], { centre: [x, y], half }) {
  const length = Math.hypot(a, b) || 1;
  const distance = (a * x + b * y + c) / length;
  return [-0.6 * half, 0.6 * half].map((way) => [x + (way * b - distance * a) / length, y - (way * a + distance * b) / length]);
}

function rightOf([[x, y], [u, v]], { far }) {
  const scale = far / (Math.hypot(u - x, v - y) || Infinity);
  const [dx, dy] = [(u - x) * scale, (v - y) * scale];
  return [[x - dx, y - dy], [x + dx, y + dy], [x + dx + dy, y + dy - dx], [x - dx + dy, y - dy - dx]];
}

function squareOf([[x, y], [u, v]]) {
  const side = Math.max(Math.abs(u - x), Math.abs(v - y));
  return [u < x ? x - side : x, v < y ? y - side : y, side];
}

const discOf = ([[x, y], [u, v]]) => [[(x + u) / 2, (y + v) / 2], ((u - x) ** 2 + (v - y) ** 2) / 4];

const ray = {
  grips: 1,
  read: (numbers) => onLine(numbers),
  write: ({ handles }) => `${tidy(handles[0][0])}`,
  outlines: ({ handles }, view) => [band([handles[0][0], view.centre[0] + view.far], view)],
};
const interval = {
  grips: 2,
  read: (numbers) => onLine(numbers),
  write: ({ handles }) => list(...along(handles, 0)),
  outlines: ({ handles }, view) => pairs(handles).map((ends) => band(along(ends, 0), view)),
};
const halfPlane = {
  grips: 2,
  how: ", with +1 on your left",
  read: (numbers, view) => ({ handles: pairs(numbers, 3).flatMap((side) => through(side, view)), sign: 1 }),
  write: ({ handles }) => list(...weights(handles)),
  outlines: ({ handles }, view) => pairs(handles).map((ends) => rightOf(ends, view)),
  outside: () => true,
  flip: ({ handles }, piece) => handles.splice(2 * piece, 2, handles[2 * piece + 1], handles[2 * piece]),
};
const originDisc = {
  grips: 1,
  atOrigin: true,
  read: (numbers) => onLine(numbers.map(Math.sqrt)),
  write: ({ handles: [[x, y]] }) => `${tidy(x * x + y * y)}`,
  outlines: ({ handles }) => [ring([0, 0], Math.hypot(...handles[0]))],
};
const several = (tool, piece) => ({
  ...tool,
  many: piece,
  write: ({ handles }) => `[${pairs(handles).map((ends) => tool.write({ handles: ends })).join(", ")}]`,
});

export const TOOLS = {
  ray,
  threshold: { ...ray, ...signed, read: ([sign, t]) => onLine([t], sign), write: ({ handles, sign }) => list(sign, handles[0][0]) },
  interval,
  signedInterval: {
    ...interval,
    ...signed,
    read: ([sign, ...ends]) => onLine(ends, sign),
    write: ({ handles, sign }) => list(sign, ...along(handles, 0)),
  },
  intervals: several(interval, "interval"),
  halfPlane,
  halfPlanes: several(halfPlane, "half-plane"),
  originHalfPlane: {
    grips: 1,
    atOrigin: true,
    read: (numbers) => ({ handles: [numbers], sign: 1 }),
    write: ({ handles }) => list(...handles[0]),
    outlines: ({ handles: [[a, b]] }, view) => [rightOf([[0, 0], [b, -a]], view)],
    outside: () => true,
    flip: ({ handles }) => (handles[0] = handles[0].map((value) => -value)),
  },
  stump: {
    grips: 1,
    read: ([axis, sign, t], { centre }) => ({ handles: [centre.with(axis, t)], sign, axis }),
    write: ({ handles, sign, axis = 0 }) => list(axis, sign, handles[0][axis]),
    outlines: ({ handles: [[x, y]], axis }, view) => [rightOf([[x, y], axis ? [x - 1, y] : [x, y + 1]], view)],
    ...signed,
    turn: (shape) => (shape.axis = shape.axis ? 0 : 1),
  },
  rectangle: {
    grips: 2,
    read: ([left, right, bottom, top]) => ({ handles: [[left, bottom], [right, top]], sign: 1 }),
    write: ({ handles }) => list(along(handles, 0), along(handles, 1)),
    outlines: ({ handles }) => [box(along(handles, 0), along(handles, 1))],
  },
  square: {
    grips: 2,
    read: ([x, y, side]) => ({ handles: [[x, y], [x + side, y + side]], sign: 1 }),
    write: ({ handles }) => list(...squareOf(handles)),
    outlines: ({ handles }) => [squareOf(handles)].map(([x, y, side]) => box([x, x + side], [y, y + side])),
  },
  disc: {
    grips: 2,
    how: ", along its diameter",
    read: ([x, y, squared]) => ({ handles: [[x - Math.sqrt(squared), y], [x + Math.sqrt(squared), y]], sign: 1 }),
    write: ({ handles }) => list(...discOf(handles)),
    outlines: ({ handles }) => [discOf(handles)].map(([centre, squared]) => ring(centre, Math.sqrt(squared))),
  },
  originDisc,
  signedOriginDisc: {
    ...originDisc,
    ...signed,
    read: ([sign, squared]) => onLine([Math.sqrt(squared)], sign),
    write: (shape) => `(${shape.sign}, ${originDisc.write(shape)})`,
  },
};
