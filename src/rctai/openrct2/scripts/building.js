// Does what the game does with a design file, which a plugin cannot hand to it. All of this is for
// use during a tick, when actions take effect at once.

var N_TRAINS = 0, N_CARS = 1;
var AHEAD = [[-32, 0], [0, 32], [32, 0], [0, -32]];

/**
 * @param {string} action
 * @param {object} args
 */
function act(action, args) {
    /** @type {GameActionResult & {ride?: number}} */
    var outcome = {};
    context.executeAction(action, args, function (result) { outcome = result; });
    return outcome;
}

/**
 * @param {Job} job
 * @param {number} train the index of its object
 */
function createRide(job, train) {
    var created = act("ridecreate", {
        rideType: job.rideType, rideObject: train, colour1: 0, colour2: 0, inspectionInterval: 2,
        entranceObject: objectManager.getAllObjects("station")[0].index
    });
    if (created.ride === undefined) throw new Error(created.errorMessage);
    return map.getRide(created.ride);
}

/**
 * @param {Ride} ride
 * @param {Job} job
 * @returns {{ride: Ride, cost: number, refusal: Refusal | null}}
 */
function buildOn(ride, job) {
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
