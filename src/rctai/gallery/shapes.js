// From a ride's data to lines and faces in space. Units are tiles, and the lowest ground is at 0.
// A shape has points, a colour, a width (0 fills it) and a bias, which brings it to the front.

const GRAIN = 64;
const STOREY = 0.75; // supports are cut into these, since a tall one cannot be sorted by depth
const [PLAIN, LIFT, BRAKES, STATION] = [0, 1, 2, 3];
const STONE = [214, 208, 196], WATER = [78, 166, 222], TARMAC = [104, 104, 115];
const SOIL = "#8c6848";
const FITTINGS = { [LIFT]: [240, 176, 32], [BRAKES]: [214, 56, 48] };

const css = (rgb, light = 1) => `rgb(${rgb.map(value => Math.round(value * light))})`;
const along = (point, way, distance) => point.map((value, axis) => value + way[axis] * distance);
const atHeight = ([x, y], z) => [x, y, z];
const shape = (points, colour, width = 0, bias = 0) => ({ points, colour, width, bias });

// The inverse of entries._table.
async function readTable(text, nColumns) {
  const packed = new Blob([Uint8Array.from(atob(text), letter => letter.charCodeAt(0))]);
  const stream = packed.stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const n = bytes.length / 4, nRows = n / nColumns;
  return Array.from({ length: nColumns }, (_, column) => {
    let sum = 0;
    return Array.from({ length: nRows }, (_, row) => {
      const i = column * nRows + row;
      sum += bytes[i] | bytes[n + i] << 8 | bytes[2 * n + i] << 16 | bytes[3 * n + i] << 24;
      return sum / GRAIN;
    });
  });
}

async function readRails(ride) {
  const columns = await readTable(ride.rails, 12);
  const vector = (first, i) => [0, 1, 2].map(axis => columns[first + axis][i]);
  return columns[0].map((_, i) => ({
    point: vector(0, i), left: vector(3, i), up: vector(6, i),
    scheme: ride.schemes[columns[9][i]], use: columns[10][i], floor: columns[11][i],
  }));
}

// The faces of the park round a ride, if it has one.
async function readLand(ride) {
  const columns = ride.park ? await readTable(ride.park.land, 16) : [[]];
  const vector = (first, i) => [0, 1, 2].map(axis => columns[first + axis][i]);
  return columns[0].map((_, i) =>
    shape([0, 3, 6, 9].map(first => vector(first, i)), css(vector(12, i)), 0, columns[15][i]));
}

const beside = (rail, left, up = 0) => along(along(rail.point, rail.left, left), rail.up, up);

function* track(ride, a, b) {
  const [main, rails, supports] = a.scheme;
  const line = (left, up, colour, width, bias) =>
    shape([beside(a, left, up), beside(b, left, up)], colour, width, bias);
  const deck = (half, colour) =>
    shape([beside(a, half), beside(b, half), beside(b, -half), beside(a, -half)], colour, 0, 0.4);
  if (ride.build === "steel") {
    yield line(0, -0.13, css(main, 0.85), 0.19, 0.4);
    yield shape([beside(a, 0.2), beside(a, 0, -0.1), beside(a, -0.2)], css(main), 0.06, 0.8);
    for (const side of [0.2, -0.2]) yield line(side, 0.02, css(rails), 0.085, 1);
  } else {
    const planks = supports.map((value, i) => 0.3 * value + [140, 114, 80][i]);
    yield deck(0.36, css({ timber: planks, water: WATER, road: TARMAC }[ride.build]));
    for (const side of [0.37, -0.37]) yield line(side, 0, css(main), 0.12, 0.9);
    if (ride.build === "timber") {
      for (const side of [0.17, -0.17]) yield line(side, 0.06, css(rails), 0.07, 1);
    }
  }
  if (a.use in FITTINGS) yield line(0, 0.05, css(FITTINGS[a.use]), 0.12, 1.2);
  if (a.use === STATION) {
    const drop = ride.hangs ? 0.8 : 0;
    for (const side of [1, -1]) {
      const corners = [[a, 0.4], [b, 0.4], [b, 0.85], [a, 0.85]];
      yield shape(corners.map(([rail, left]) => beside(rail, side * left, drop)), css(STONE), 0, 0.6);
    }
  }
}

function* post(top, ground, colour, width, light = 1) {
  for (let floor = ground; floor < top[2]; floor += STOREY) {
    const ends = [atHeight(top, floor), atHeight(top, Math.min(floor + STOREY, top[2]))];
    yield shape(ends, css(colour, light * (0.7 + 0.3 * floor / top[2])), width);
  }
}

function* timberFrame(a, b) {
  if (a.up[2] < 0.2) return;
  for (const side of [0.3, -0.3]) {
    const top = beside(a, side, -0.1), next = beside(b, side, -0.1);
    yield* post(top, a.floor, a.scheme[2], 0.07, side > 0 ? 1 : 0.85);
    const lowest = STOREY * (1 + Math.floor(Math.max(a.floor, b.floor) / STOREY));
    for (let floor = lowest; side > 0 && floor < Math.min(top[2], next[2]); floor += STOREY) {
      yield shape([atHeight(top, floor), atHeight(next, floor)], css(a.scheme[2], 0.75), 0.05);
    }
  }
}

function* column(rail) {
  if (Math.abs(rail.up[2]) < 0.3) return;
  let top = beside(rail, 0, -0.15);
  if (rail.up[2] < 0) { // from an arm, clear of the train
    const arm = along(top, atHeight(rail.left, 0), 0.5);
    yield shape([top, arm], css(rail.scheme[2]), 0.11);
    top = arm;
  }
  yield* post(top, rail.floor, rail.scheme[2], 0.14);
}

// The faces of a box with these four corners and this rise, lit each a little differently.
function* box(corners, rise, colour, bias) {
  const tops = corners.map(corner => along(corner, rise, 1));
  for (let i = 0; i < 4; i++) {
    const next = (i + 1) % 4;
    yield shape([corners[i], corners[next], tops[next], tops[i]], css(colour, 0.7 + i % 2 * 0.15), 0, bias);
  }
  yield shape(tops, css(colour), 0, bias);
}

// `stride` thins the points, for a small picture.
function* rideShapes(ride, rails, stride) {
  const ahead = (i, n) => rails[Math.min(i + n, rails.length - 1)];
  for (let i = 0; i < rails.length - 1; i += stride) {
    yield* track(ride, rails[i], ahead(i, stride));
    if (ride.build !== "timber") {
      if (i % 6 === 2) yield* column(rails[i]);
    } else if (i % (2 * stride) === 0) yield* timberFrame(rails[i], ahead(i, 2 * stride));
  }
  for (const [x, y, z, isExit, floor] of ride.doors) {
    const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([i, j]) => [x + 0.3 * i, y + 0.3 * j, z]);
    yield* box(corners, [0, 0, 0.7], isExit ? [232, 48, 36] : [47, 154, 44], 0.6);
    yield* post([x, y, z], floor, STONE, 0.2);
  }
}

// `front` counts points of the rails, and may run on past the end of a circuit.
function* trainShapes(ride, rails, front) {
  const n = rails.length - 1;
  const isCircuit = Math.hypot(...along(rails[0].point, rails[n].point, -1)) < 0.5;
  const corner = (place, left) => {
    place = isCircuit ? (place % n + n) % n : Math.max(0, Math.min(place, n - 0.001));
    const [a, b] = [0, 1].map(step => beside(rails[Math.floor(place) + step], left, 0.08));
    return { at: along(a, along(b, a, -1), place % 1), up: rails[Math.round(place)].up };
  };
  for (let car = 0; car < Math.min(Math.max(ride.cars, 1), 8); car++) {
    const nose = front - 2 * car, tail = nose - 1.7;
    const corners = [corner(nose, 0.22), corner(nose, -0.22), corner(tail, -0.22), corner(tail, 0.22)];
    const { up } = corners[0];
    yield* box(corners.map(({ at }) => at), up.map(value => 0.32 * value), ride.livery, up[2] < 0 ? 0 : 1.6);
  }
}

// The plot of grass, and the track's shadow on it: flat, so painted first and in this order.
function groundShapes(rails) {
  const [[x0, x1], [y0, y1]] = [0, 1].map(axis => {
    const values = rails.map(({ point }) => Math.round(point[axis]));
    return [Math.min(...values) - 1.5, Math.max(...values) + 1.5];
  });
  const corners = z => [[x0, y0, z], [x1, y0, z], [x1, y1, z], [x0, y1, z]];
  const grass = [116, 174, 84];
  const soil = [...box(corners(-0.5), [0, 0, 0.5], grass, 0)].map(side => ({ ...side, colour: SOIL }));
  const shapes = [...soil, shape(corners(0), css(grass))];
  for (let x = x0 + 1; x < x1; x++) shapes.push(shape([[x, y0, 0], [x, y1, 0]], css(grass, 0.94), 0.04));
  for (let y = y0 + 1; y < y1; y++) shapes.push(shape([[x0, y, 0], [x1, y, 0]], css(grass, 0.94), 0.04));
  return [...shapes, shape(rails.map(({ point }) => atHeight(point, 0)), css(grass, 0.76), 0.7)];
}
