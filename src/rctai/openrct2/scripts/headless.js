// Builds rides in the empty park that game.py starts, and reports to it on standard output.

var SANDBOX = 0, NO_BREAKDOWNS = 9, NO_MONEY = 15, TOP_SPEED = 8;

/** @param {object} facts */
function report(facts) {
    console.log("@rctai " + JSON.stringify(facts));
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

/** @param {Job} job */
function build(job) {
    return buildOn(createRide(job, loadObject(job.train)), job);
}
