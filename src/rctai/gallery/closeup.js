// The close-up: one ride to turn and zoom, with its train running.

const dialog = $("dialog"), view = $("#view");
const EIGHTH = Math.PI / 4, ZOOM_STEP = 1.4, MOST_ZOOM = 8;
let shown; // the ride on show, the viewpoint and the clock

async function openCloseUp(ride) {
  const rails = await readRails(ride), run = ride.run && await readTable(ride.run.moments, 5);
  shown = {
    ride, rails, run, land: await readLand(ride), shapes: [...rideShapes(ride, rails, 1)],
    turn: 0, zoom: 1, pan: [0, 0], seconds: 0,
  };
  $("#title").textContent = ride.name;
  $("#download").replaceChildren(downloadLink(ride));
  $("#facts").replaceChildren(
    figures(ride, { ...FACTS, ...EARNINGS, ...FINER_FACTS }),
    make("small", {}, [ride.type, ride.source, ride.park?.address].filter(Boolean).join(". ") + "."),
    ...mapOf(ride));
  $("#pause").hidden = !run;
  view.ariaLabel = `${describe(ride)}. Arrow keys turn it; plus and minus zoom.`;
  pause(matchMedia("(prefers-reduced-motion: reduce)").matches);
  dialog.showModal();
  paintPanels();
  const opened = shown;
  requestAnimationFrame(function next(time) {
    if (!dialog.open || shown !== opened) return;
    paintFrame(time);
    requestAnimationFrame(next);
  });
}

function paintPanels() {
  paintPlan($("#plan"), shown.rails);
  const [, height, speed, vertical, lateral] = shown.run ?? [];
  const graphs = !shown.run ? [] : [
    [{ label: "Height, m", colour: "#2e9c5c", values: height }],
    [{ label: "Speed, mph", colour: "#3d86e0", values: speed }],
    [{ label: "Vertical G", colour: "#d04038", values: vertical },
      { label: "Lateral G", colour: "#9660be", values: lateral }],
  ];
  const canvases = graphs.map(lines =>
    make("canvas", { role: "img", ariaLabel: `${lines.map(line => line.label).join(" and ")}, against time` }));
  $("#graphs").replaceChildren(...canvases);
  shown.marks = graphs.map((lines, i) => paintGraph(canvases[i], shown.ride.run.seconds, lines));
  look();
}

function paintFrame(time) {
  const { ride, rails, run } = shown, isFresh = !shown.paintTrain;
  shown.paintTrain ??= paintRide(view, rails, shown.land, shown.shapes, shown);
  if (!shown.isPaused) shown.seconds += Math.min(time - (shown.time ?? time), 250) / 1000;
  shown.time = time;
  if (!run || (shown.isPaused && !isFresh)) return;
  const share = shown.seconds / ride.run.seconds % 1, places = run[0];
  const moment = share * (places.length - 1), i = Math.floor(moment);
  shown.paintTrain(trainShapes(ride, rails, places[i] + (places[i + 1] - places[i]) * (moment - i)));
  for (const mark of shown.marks) mark(share);
}

// Zooming keeps still what lies under `focus`, in pixels from the middle of the view.
function look(turn = 0, factor = 1, focus = [0, 0]) {
  const zoom = Math.max(1, Math.min(shown.zoom * factor, MOST_ZOOM));
  const pan = zoom === 1 ? [0, 0] : along(shown.pan, focus, 1 / zoom - 1 / shown.zoom);
  Object.assign(shown, { turn: shown.turn + turn, zoom, pan, paintTrain: null });
}

function pause(isPaused) {
  shown.isPaused = isPaused;
  $("#pause").textContent = isPaused ? "Run" : "Pause";
}

function fromMiddle({ clientX, clientY }) {
  const { x, y, width, height } = view.getBoundingClientRect();
  return [clientX - x - width / 2, clientY - y - height / 2];
}

$("#left").onclick = () => look(-EIGHTH);
$("#right").onclick = () => look(EIGHTH);
$("#in").onclick = () => look(0, ZOOM_STEP);
$("#out").onclick = () => look(0, 1 / ZOOM_STEP);
$("#pause").onclick = () => pause(!shown.isPaused);
$("#close").onclick = () => dialog.close();
dialog.onkeydown = event => {
  const button = { ArrowLeft: "#left", ArrowRight: "#right", "+": "#in", "=": "#in", "-": "#out" }[event.key];
  if (button && !(event.ctrlKey || event.metaKey || event.altKey)) $(button).click();
};
addEventListener("resize", () => dialog.open && paintPanels());
view.onwheel = event => {
  event.preventDefault();
  look(0, ZOOM_STEP ** (-Math.sign(event.deltaY) / 2), fromMiddle(event));
};

// One finger or the mouse turns the ride, or slides it once zoomed in. Two fingers zoom.
const fingers = new Map();
view.onpointerdown = event => {
  view.setPointerCapture(event.pointerId);
  fingers.set(event.pointerId, fromMiddle(event));
};
view.onpointerup = view.onpointercancel = event => fingers.delete(event.pointerId);
view.onpointermove = event => {
  const before = fingers.get(event.pointerId), now = fromMiddle(event);
  if (!before) return;
  fingers.set(event.pointerId, now);
  const other = [...fingers.values()].find(finger => finger !== now), move = along(now, before, -1);
  if (other) {
    const gap = finger => Math.max(1, Math.hypot(...along(finger, other, -1)));
    look(0, gap(now) / gap(before), along(now, along(other, now, -1), 0.5));
  } else if (shown.zoom > 1) {
    shown.pan = along(shown.pan, move, 1 / shown.zoom);
    look();
  } else look(move[0] / 150);
};
