// Puts shapes, plans and graphs on canvases.

const SKY = "#bedef5";
const LARGEST_SCALE = 70; // pixels a tile, so that a tiny ride is not blown up

// A context that counts in CSS pixels, on a canvas that is as sharp as the screen.
function pen(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas, ratio = devicePixelRatio;
  Object.assign(canvas, { width: width * ratio, height: height * ratio });
  const context = Object.assign(canvas.getContext("2d"), { lineJoin: "round", font: "12px system-ui" });
  context.scale(ratio, ratio);
  return { context, width, height };
}

function stroke(context, xy, colour, width) {
  context.beginPath();
  for (const [x, y] of xy) context.lineTo(x, y);
  context.strokeStyle = context.fillStyle = colour;
  context.lineWidth = Math.max(width, 0.7); // a hairline round a face closes the seams between neighbours
  if (!width) context.fill();
  context.stroke();
}

function extent(points) {
  const low = [Infinity, Infinity], high = [-Infinity, -Infinity];
  for (const point of points) {
    for (const axis of [0, 1]) {
      low[axis] = Math.min(low[axis], point[axis]);
      high[axis] = Math.max(high[axis], point[axis]);
    }
  }
  return { low, high, size: along(high, low, -1), middle: along(low, along(high, low, -1), 0.5) };
}

// The game's isometric view of a ride, from any side. `pan` is in pixels at a zoom of 1.
function camera(rails, plot, width, height, { turn = 0, zoom = 1, pan = [0, 0] }) {
  const cos = Math.cos(turn), sin = Math.sin(turn);
  const project = ([x, y, z]) => {
    const u = x * cos - y * sin, v = x * sin + y * cos;
    return [v - u, (u + v) / 2 - z, u + v + z];
  };
  const { size, middle } = extent([...rails.map(rail => rail.point), ...plot.flatMap(side => side.points)].map(project));
  const scale = zoom * Math.min(0.96 * width / size[0], 0.92 * height / size[1], LARGEST_SCALE);
  return ({ points, colour, width: thickness, bias }) => {
    const seen = points.map(project);
    return {
      xy: seen.map(([x, y]) => [
        (x - middle[0]) * scale + width / 2 + pan[0] * zoom,
        (y - middle[1]) * scale + height / 2 + pan[1] * zoom,
      ]),
      depth: seen.reduce((sum, point) => sum + point[2], 0) / seen.length + bias,
      colour, width: thickness * scale,
    };
  };
}

const backToFront = shapes => shapes.sort((a, b) => a.depth - b.depth);

// Paints a ride, and returns a function that paints the train on it.
function paintRide(canvas, rails, land, shapes, viewpoint = {}) {
  const { context, width, height } = pen(canvas), ground = land.length ? [] : groundShapes(rails);
  const see = camera(rails, [...land, ...ground.slice(0, 4)], width, height, viewpoint);
  const flat = ground.map(see), standing = backToFront([...land, ...shapes].map(see));
  const paint = things => {
    context.fillStyle = SKY;
    context.fillRect(0, 0, width, height);
    for (const thing of [...flat, ...things]) stroke(context, thing.xy, thing.colour, thing.width);
  };
  paint(standing);

  // Only the patch where the train is, or just was, is painted again.
  let before = [];
  return train => {
    const cars = [...train].map(see), margin = 4 + see(shape([[0, 0, 0]], SKY, 0.7)).width;
    const { low, high, size } = extent([...before, ...cars].flatMap(thing => thing.xy));
    const isNear = ({ xy }) => [0, 1].every(axis =>
      xy.some(point => point[axis] > low[axis] - margin) && xy.some(point => point[axis] < high[axis] + margin));
    context.save();
    context.beginPath();
    const snap = value => Math.round(value * devicePixelRatio) / devicePixelRatio;
    context.rect(snap(low[0] - 2), snap(low[1] - 2), snap(size[0] + 4), snap(size[1] + 4));
    context.clip();
    paint(backToFront([...standing.filter(isNear), ...cars]));
    context.restore();
    before = cars;
  };
}

const theme = name => getComputedStyle(document.body).getPropertyValue(name);

// From above, darker where higher, with the long way of the ride across.
function paintPlan(canvas, rails) {
  const { context, width, height } = pen(canvas);
  let flat = rails.map(({ point: [x, y] }) => [y, x]);
  if (extent(flat).size[0] < extent(flat).size[1]) flat = flat.map(([x, y]) => [-y, x]);
  const { size, middle } = extent(flat), top = Math.max(1, ...rails.map(({ point }) => point[2]));
  const scale = Math.min(width / (size[0] + 1), height / (size[1] + 1), 28);
  const xy = flat.map(point => along([width / 2, height / 2], along(point, middle, -1), scale));
  const strokes = rails.slice(0, -1).flatMap(({ point: [, , z], use }, i) => {
    const shade = `hsl(${160 + 100 * z / top} 45% ${70 - 34 * z / top}%)`;
    const colour = { [LIFT]: css(FITTINGS[LIFT]), [STATION]: theme("--ink") }[use] ?? shade;
    // The casing shows which of two crossing tracks is on top.
    return [
      { depth: z - 0.7, xy: xy.slice(i, i + 2), colour: theme("--card"), width: 0.8 * scale },
      { depth: z, xy: xy.slice(Math.max(i - 1, 0), i + 3), colour, width: 0.5 * scale },
    ];
  });
  for (const thing of backToFront(strokes)) stroke(context, thing.xy, thing.colour, thing.width);
}

// Lines against time. Returns a function that marks how far through the run the train is.
function paintGraph(canvas, seconds, lines) {
  const { context, width, height } = pen(canvas), values = lines.flatMap(line => line.values);
  const low = Math.floor(Math.min(0, ...values)), high = Math.ceil(Math.max(1, ...values));
  const x = share => 30 + share * (width - 32);
  const y = value => 24 + (high - value) / (high - low) * (height - 44);
  const write = (text, at, colour, align) => {
    Object.assign(context, { fillStyle: colour, textAlign: align }).fillText(text, ...at);
  };
  for (const value of new Set([low, 0, high])) {
    stroke(context, [[x(0), y(value)], [x(1), y(value)]], theme("--rule"), 1);
    write(value, [x(0) - 5, y(value) + 4], theme("--faint"), "end");
  }
  write("0 s", [x(0), height - 4], theme("--faint"), "start");
  write(`${Math.round(seconds)} s`, [x(1), height - 4], theme("--faint"), "end");
  lines.forEach(({ label, colour, values }, index) => {
    write(label, [x(0) + 80 * index, 13], colour, "start");
    stroke(context, values.map((value, i) => [x(i / (values.length - 1)), y(value)]), colour, 1.5);
  });
  const unmarked = context.getImageData(0, 0, canvas.width, canvas.height);
  return share => {
    context.putImageData(unmarked, 0, 0);
    stroke(context, [[x(share), y(low)], [x(share), y(high)]], theme("--ink"), 1);
  };
}
