// Shared by every rctai plugin. OpenRCT2 before 0.5 runs only ES5, hence the style.

/**
 * Tries or carries out one action for each item in turn, and stops at the first that is refused.
 * @param {"queryAction" | "executeAction"} how
 * @param {string} action
 * @param {object[]} items
 * @param {(refusal: Refusal | null, cost: number) => void} done
 */
function inTurn(how, action, items, done) {
    var at = 0, cost = 0, looping = false, answered = false;
    /** @type {Refusal | null} */
    var refusal = null;

    /** @param {GameActionResult} result */
    function note(result) {
        if (result.error) {
            refusal = { at: at, reason: result.errorMessage || result.errorTitle || "refused" };
        }
        cost += result.error ? 0 : result.cost || 0;
        at++;
        answered = true;
        if (!looping) carryOn();
    }

    // The game answers at once during a tick, and later otherwise. Recursion would overflow.
    function carryOn() {
        while (at < items.length && !refusal) {
            answered = false;
            looping = true;
            context[how](action, items[at], note);
            looping = false;
            if (!answered) return;
        }
        done(refusal, cost);
    }
    carryOn();
}

/**
 * Completes the placements that Python worked out, as arguments for `trackplace`.
 * @param {Ride} ride
 * @param {Placement[]} pieces
 * @param {boolean} isFromTrackDesign
 */
function forRide(ride, pieces, isFromTrackDesign) {
    return pieces.map(function (piece) {
        piece.ride = ride.id;
        piece.rideType = ride.type;
        piece.isFromTrackDesign = isFromTrackDesign;
        return piece;
    });
}

/**
 * The track on the tile at some coordinates, each with its place in the tile's list.
 * @param {CoordsXY} where
 */
function trackAt(where) {
    /** @type {{element: TrackElement, index: number}[]} */
    var found = [];
    map.getTile(where.x >> 5, where.y >> 5).elements.forEach(function (element, index) {
        if (element.type === "track" && !element.isGhost) {
            found.push({ element: element, index: index });
        }
    });
    return found;
}

/** @param {() => void} main */
function register(main) {
    registerPlugin({
        name: "rctai",
        version: String(SETTINGS.protocol),
        authors: "classic-game-ai",
        type: "local",
        licence: "Same as classic-game-ai",
        targetApiVersion: 105,
        main: main
    });
}
