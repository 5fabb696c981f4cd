// Which rides are listed, and in what order.

const { total, rides, skipped } = JSON.parse($("#batch").textContent);
const form = $("form"), fields = form.elements;
const CARDS_AT_ONCE = 48;
let nCards = CARDS_AT_ONCE;

// "Déjà_Vu" is found by "deja vu".
const plain = text => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const counted = (n, thing) => `${whole(n)} ${thing}${n === 1 ? "" : "s"}`;
const atMost = (field, value) => field.value === "" || (value !== null && value <= field.valueAsNumber);

// Either way round. One number is a square.
function fitsPlot(ride) {
  const sides = fields.plot.value.match(/\d+/g)?.slice(0, 2).map(Number);
  return !sides || (Math.max(ride.tiles_x, ride.tiles_y) <= Math.max(...sides)
    && Math.min(ride.tiles_x, ride.tiles_y) <= Math.min(...sides));
}

function show() {
  const wanted = rides.filter(ride =>
    (ride.excitement ?? 0) >= Number(fields.excitement.value)
    && atMost(fields.intensity, ride.intensity) && atMost(fields.nausea, ride.nausea)
    && [ride.type, ""].includes(fields.kind.value) && fitsPlot(ride)
    && plain(ride.name).includes(plain(fields.words.value)));
  const listed = wanted.filter(ride => atMost(fields.cost, ride.cost));
  const key = fields.sort.value, sign = Number(fields.order.value);
  const compare = (a, b) => key === "name" ? a.localeCompare(b, "en", { numeric: true }) : a - b;
  listed.sort((a, b) => (a[key] === null) - (b[key] === null) || sign * compare(a[key], b[key]));
  $("main").replaceChildren(...listed.slice(0, nCards).map(ride => ride.card ??= card(ride)));

  const nUnpriced = fields.cost.value && wanted.filter(ride => ride.cost === null).length;
  $("#count").textContent = `${whole(listed.length)} of ${whole(rides.length)}`
    + (total > rides.length ? `, the most exciting of ${whole(total)}` : "")
    + (nUnpriced ? `; ${counted(nUnpriced, "ride")} of unknown cost left out` : "")
    + (skipped.length ? `; ${counted(skipped.length, "file")} skipped` : "");
  $("#more").hidden = listed.length <= nCards;
  $("#more").textContent = `Show ${Math.min(listed.length - nCards, CARDS_AT_ONCE)} more`;
}

function showFromTop() {
  nCards = CARDS_AT_ONCE;
  show();
  scrollTo(0, 0);
}

fields.kind.append(...[...new Set(rides.map(ride => ride.type))].sort().map(type => new Option(type)));
$("#skipped").hidden = !skipped.length;
$("#skipped summary").textContent = `${counted(skipped.length, "file")} skipped`;
$("#skipped ul").append(...skipped.map(reason => make("li", {}, reason)));

// A text field's change event comes as the mouse goes down on a card, which must then stay put.
form.oninput = event => event.target.matches("input") && showFromTop();
form.onchange = event => event.target.matches("select") && showFromTop();
form.onreset = () => setTimeout(showFromTop);
form.onsubmit = event => event.preventDefault();
$("#fold").onclick = ({ target }) => { target.ariaExpanded = target.ariaExpanded !== "true"; };
$("#more").onclick = () => {
  nCards += CARDS_AT_ONCE;
  show();
  $("main").children[nCards - CARDS_AT_ONCE].querySelector("button").focus({ preventScroll: true });
};
show();
