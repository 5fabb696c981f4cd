// Builds rides in the empty park that game.py starts, and reports to it on standard output.

var SANDBOX = 0, NO_BREAKDOWNS = 9, NO_MONEY = 15, TOP_SPEED = 8;
var N_TRAINS = 0, N_CARS = 1;
var AHEAD = [[-32, 0], [0, 32], [32, 0], [0, -32]];

/** @param {object} facts */
function report(facts) {
    console.log("@rctai " + JSON.stringify(facts));
}

/**
 * For use during a tick, when actions take effect at once.
 * @param {string} action
 * @param {object} args
 */
function act(action, args) {
    /** @type {GameActionResult & {ride?: number}} */
    var outcome = {};
    context.executeAction(action, args, function (result) { outcome = result; });
    return outcome;
}

/** @param {string} identifier */
function loadObject(identifier) {
    var object = objectManager.load(identifier);
    if (!object) throw new Error("the game lacks the object " + identifier);
    return object.index;
}

/**
 * Calls `begin` on the first tick and `carryOn` on each after it.
 * @param {() => void} begin
 * @param {(tick: number) => void} carryOn
 */
function runHeadless(begin, carryOn) {
    var tick = 0;
    context.subscribe("interval.tick", function () {
        try {
            if (tick === 0) {
                preparePark();
                begin();
            } else {
                carryOn(tick);
            }
            if (++tick % 1024 === 0) report({}); // a sign of life
        } catch (error) {
            report({ fault: String(error) });
        }
    });
}

function preparePark() {
    ["rct2.terrain_surface.grass", "rct2.terrain_edge.rock", "rct2.station.plain"].forEach(
        loadObject
    );
    objectManager.load("rct2.climate.warm"); // older games have no such object
    [SANDBOX, NO_BREAKDOWNS, NO_MONEY].forEach(function (cheat) {
        act("cheatset", { type: cheat, param1: 1, param2: 0 });
    });
    act("gamesetspeed", { speed: TOP_SPEED });
}

/**
 * Does what the game does with a design file, which a plugin cannot hand to it.
 * @param {Job} job
 * @returns {{ride: Ride, cost: number, refusal: Refusal | null}}
 */
function build(job) {
    var created = act("ridecreate", {
        rideType: job.rideType, rideObject: loadObject(job.train), entranceObject: 0,
        colour1: 0, colour2: 0, inspectionInterval: 0
    });
    if (created.ride === undefined) throw new Error("no ride: " + created.errorMessage);
    var ride = map.getRide(created.ride);
    /** @type {{ride: Ride, cost: number, refusal: Refusal | null}} */
    var built = { ride: ride, cost: 0, refusal: null };

    /** @type {(refusal: Refusal | null, cost: number) => void} */
    function note(refusal, cost) {
        built.refusal = refusal;
        built.cost += cost;
    }
    inTurn("executeAction", "trackplace", forRide(ride, job.pieces, true), note);
    if (built.refusal) return built;
    inTurn("executeAction", "rideentranceexitplace", doorsFacingTrack(ride, job.doors), note);
    if (built.refusal) /** @type {Refusal} */ (built.refusal).at = null;

    act("ridesetvehicle", { ride: ride.id, type: N_TRAINS, value: job.trains, colour: 0 });
    act("ridesetvehicle", { ride: ride.id, type: N_CARS, value: job.cars, colour: 0 });
    // These come after the trains, which reset the circuits. One that is out of range is ignored.
    job.settings.forEach(function (pair) {
        act("ridesetsetting", { ride: ride.id, setting: pair[0], value: pair[1] });
    });
    return built;
}

/**
 * @param {Ride} ride
 * @param {Door[]} doors
 */
function doorsFacingTrack(ride, doors) {
    return doors.filter(function (door) {
        var ahead = AHEAD[door.direction];
        return trackAt({ x: door.x + ahead[0], y: door.y + ahead[1] }).some(function (track) {
            door.ride = ride.id;
            door.station = track.element.station || 0;
            return track.element.baseZ === door.z;
        });
    });
}
