// A ride's card: its picture, its figures and its file.

const $ = selector => document.querySelector(selector);
const BARS = { excitement: "#2ea05a", intensity: "#e88c24", nausea: "#9660be" };
const whole = value => Math.round(value).toLocaleString("en");
const FACTS = {
  "Footprint": ride => `${ride.tiles_x} × ${ride.tiles_y}`,
  "Cost": ride => ride.cost === null ? "unknown" : `£${whole(ride.cost)}`,
  "Top speed": ride => `${whole(ride.max_speed)} mph`,
};
const earned = text => ride => ride.profit === null ? "–" : text(ride);
const EARNINGS = {
  "Ticket": earned(ride => `£${ride.ticket.toFixed(2)}`),
  "Profit an hour": earned(ride => `${ride.profit < 0 ? "−" : ""}£${whole(Math.abs(ride.profit))}`),
  "Pays back in": earned(ride => ride.payback === null ? "never" : `${ride.payback.toFixed(2)} h`),
};
const FINER_FACTS = {
  "Will ride": earned(ride => `${whole(100 * ride.willing)}%`),
  "Riders an hour": earned(ride => whole(ride.riders)),
  "Running cost": earned(ride => `£${whole(ride.running_cost)}`),
  "Length": ride => `${whole(ride.length)} m`,
  "Highest drop": ride => `${whole(ride.highest_drop)} m`,
  "Air time": ride => `${ride.air_time.toFixed(1)} s`,
  "Drops": ride => ride.drops,
  "Inversions": ride => ride.inversions,
  "Trains": ride => ride.trains,
};

// Children that are strings become text nodes, so a design's name is never read as markup.
function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function figures(ride, facts) {
  const fact = (label, text, properties = {}) =>
    make("div", properties, make("dt", {}, label), make("dd", {}, text));
  const ratings = Object.entries(BARS).map(([key, colour]) =>
    fact(key[0].toUpperCase() + key.slice(1), ride[key]?.toFixed(2) ?? "–",
      { className: "rating", style: `--bar: ${colour}; --share: ${ride[key] * 10}%` }));
  return make("dl", {}, ...ratings, ...Object.entries(facts).map(([label, of]) => fact(label, of(ride))));
}

function downloadLink(ride) {
  const href = `data:application/octet-stream;base64,${ride.data}`;
  return make("a", { href, download: ride.file, ariaLabel: `Download ${ride.name}` }, "Download");
}

const describe = ride => `${ride.name}, a ${ride.type} on ${ride.tiles_x} by ${ride.tiles_y} tiles`;

const mapOf = ({ park }) =>
  park ? [make("img", { className: "map", src: park.map, alt: `Map. ${park.address}` })] : [];

// A picture is painted when it first comes near the screen.
const painter = new IntersectionObserver(async sightings => {
  for (const { target: canvas, isIntersecting } of sightings) {
    if (!isIntersecting) continue;
    const rails = await readRails(canvas.ride), land = await readLand(canvas.ride);
    if (!canvas.isConnected) continue;
    painter.unobserve(canvas);
    paintRide(canvas, rails, land, [...rideShapes(canvas.ride, rails, 2)]);
  }
}, { rootMargin: "400px" });

function card(ride) {
  const picture = make("canvas", { ride, role: "img", ariaLabel: describe(ride) });
  painter.observe(picture);
  const kind = ride.excitement === null ? `${ride.type}. ${ride.source}` : ride.type;
  const words = ride.name.split(/(?<=_)/).flatMap(word => [word, make("wbr", {})]);
  const onclick = event => event.target.closest("a") || openCloseUp(ride);
  return make("article", { onclick },
    make("button", { type: "button", ariaLabel: `Look closely at ${ride.name}` }, picture, ...mapOf(ride)),
    make("div", { className: "bar" },
      make("div", {}, make("h2", {}, ...words), make("small", {}, kind)), downloadLink(ride)),
    figures(ride, { ...FACTS, ...EARNINGS }));
}
