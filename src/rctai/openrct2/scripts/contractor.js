// Gets whole rides for the park from `rctai serve`, and builds one with its doors and paths.

var WALK = 24; // tiles round an area, in which the park's paths are looked for
var ENTRANCE_TOP = 3 * 8, EXIT_TOP = 8; // how far a path must rise to fill the top of each door
var EDITOR_ONLY = 1 << 2, FOR_QUEUES = 1 << 3, STATUS_TESTING = 2;

/**
 * @param {Area} area
 * @param {number | null} rideType any that is researched, if null
 * @param {number | null} budget pounds; the park's cash, if null
 * @param {(offers: Offer[], error: string) => void} done
 */
function askForRides(area, rideType, budget, done) {
    if (Math.max(area[2], area[3]) > SETTINGS.maxSide) {
        return done([], "Choose at most " + SETTINGS.maxSide + " tiles a side.");
    }
    askForOffers({
        wish: "design", park: readPark(area, WALK), area: area, rideType: rideType, budget: budget
    }, done);
}

/**
 * @param {Record<string, unknown>} request
 * @param {(offers: Offer[], error: string) => void} done
 */
function askForOffers(request, done) {
    request.protocol = SETTINGS.protocol;
    ask(request, function (reply) { done(reply.offers || [], reply.error || ""); });
}

/**
 * Builds all of a ride or none of it, and starts its test.
 * @param {Offer} offer
 * @param {(error: string, ride?: Ride) => void} done
 */
function buildOffer(offer, done) {
    if (network.mode !== "none") return done("Whole rides are built only in single player.");
    if (context.paused) return done("Unpause the game to build.");
    var waiting = context.subscribe("interval.tick", function () {
        waiting.dispose();
        try {
            var ride = erect(offer);
        } catch (error) {
            return done(/** @type {Error} */ (error).message);
        }
        done("", ride);
    });
}

/** @param {Offer} offer */
function erect(offer) {
    var job = offer.job;
    var train = researchedRides().filter(function (o) { return o.identifier === job.train; })[0];
    if (!train) throw new Error("The park has not researched this train.");
    if (!park.getFlag("noMoney") && park.cash < offer.cost * 10) {
        throw new Error("The park has too little cash.");
    }
    var paths = pathsOf(offer), ride = createRide(job, train.index);
    /** @type {FootpathPlaceArgs[]} */
    var laid = [];
    try {
        insist("queryAction", "trackplace", forRide(ride, job.pieces, true));
        checkRoom(paths.concat(standIns(job.doors, paving(null, false))));
        var refusal = buildOn(ride, job).refusal;
        if (refusal) throw new Error(refusal.reason);
        paths.forEach(function (path) {
            insist("executeAction", "footpathplace", [path]);
            laid.push(path);
        });
        insist("executeAction", "ridesetstatus", [{ ride: ride.id, status: STATUS_TESTING }]);
    } catch (error) {
        laid.forEach(function (path) { act("footpathremove", path); });
        act("ridedemolish", { ride: ride.id, modifyType: 0 });
        throw error;
    }
    act("ridesetname", { ride: ride.id, name: offer.name });
    offer.colours.forEach(function (colour, part) {
        act("ridesetappearance", { ride: ride.id, type: part, value: colour, index: 0 });
    });
    return ride;
}

/**
 * @param {"queryAction" | "executeAction"} how
 * @param {string} action
 * @param {object[]} items
 */
function insist(how, action, items) {
    inTurn(how, action, items, function (refusal) {
        if (refusal) throw new Error(refusal.reason);
    });
}

/**
 * The path on a tile that is at a height, or that climbs to it.
 * @param {CoordsXYZ} where
 */
function pathAt(where) {
    var paths = map.getTile(where.x >> 5, where.y >> 5).elements.filter(function (element) {
        return element.type === "footpath" && !element.isGhost
            && element.baseZ <= where.z && where.z < element.clearanceZ;
    });
    return /** @type {FootpathElement | undefined} */ (paths[0]);
}

/**
 * The game would repave a path that is in the way, where it should refuse.
 * @param {FootpathPlaceArgs[]} paths
 */
function checkRoom(paths) {
    if (paths.some(pathAt)) throw new Error("Footpath in the way");
    insist("queryAction", "footpathplace", paths);
}

/**
 * The game cannot try a door before its station stands, so two paths stand in for each.
 * @param {Door[]} doors
 * @param {object} style
 */
function standIns(doors, style) {
    /** @type {FootpathPlaceArgs[]} */
    var paths = [];
    doors.forEach(function (door) {
        [0, door.isExit ? EXIT_TOP : ENTRANCE_TOP].forEach(function (rise) {
            paths.push(merged(style, { x: door.x, y: door.y, z: door.z + rise }));
        });
    });
    return paths;
}

/**
 * Every `footpathplace`, in the style of the path that the ride joins.
 * @param {Offer} offer
 */
function pathsOf(offer) {
    var joined = offer.joins.map(pathAt);
    if (!joined.every(Boolean)) {
        throw new Error("The path that it joins is not there. Build the rides before it first.");
    }
    var styles = [paving(joined[0], false), paving(joined[0], true)];
    return offer.paths.map(function (path) { return merged(styles[path.constructFlags], path); });
}

/**
 * @param {FootpathElement | null | undefined} like
 * @param {boolean} isQueue
 */
function paving(like, isQueue) {
    var surfaces = objectManager.getAllObjects("footpath_surface").filter(function (surface) {
        return (surface.flags & (EDITOR_ONLY | FOR_QUEUES)) === (isQueue ? FOR_QUEUES : 0);
    }).map(function (surface) { return surface.index; });
    var railings = objectManager.getAllObjects("footpath_railings")[0];
    if (!surfaces.length || !railings) throw new Error("The park has no kind of path or queue.");
    var surface = like ? like.surfaceObject : null, rails = like ? like.railingsObject : null;
    return {
        object: surface !== null && surfaces.indexOf(surface) >= 0 ? surface : surfaces[0],
        railingsObject: rails === null ? railings.index : rails,
        direction: 0, slope: 0, slopeType: 0, slopeDirection: 0, constructFlags: +isQueue
    };
}

/**
 * @param {object} base
 * @param {object} changes
 * @returns {any}
 */
function merged(base, changes) {
    var both = JSON.parse(JSON.stringify(base));
    Object.keys(changes).forEach(function (key) { both[key] = /** @type {any} */ (changes)[key]; });
    return both;
}
