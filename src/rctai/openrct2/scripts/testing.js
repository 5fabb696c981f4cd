// Watches a ride's test run. The game's own flags call a train that rolls back "tested".

var CLOSED = 0, TESTING = 2;
var GLANCE = 4; // ticks between looks; even the fastest train takes longer to arrive
var PATIENCE = 9600; // ticks for which no train reaches a new piece

/** @param {number} id */
function car(id) {
    return /** @type {Car} */ (map.getEntity(id));
}

/**
 * Starts the test, and returns a function to call each tick. `done` gets the verdict.
 * @param {Ride} ride
 * @param {(verdict: Record<string, unknown>) => void} done
 * @param {boolean} [isShuttle] whether its train may come home backwards
 * @returns {(tick: number) => void}
 */
function startTest(ride, done, isShuttle) {
    var opened = act("ridesetstatus", { ride: ride.id, status: TESTING });
    if (opened.error) {
        done({ outcome: "not_opened", reason: opened.errorMessage });
        return function () {};
    }
    var nStations = ride.stations.filter(function (station) { return station.length; }).length;
    var nCars = 0, idle = 0, finished = false;
    var trains = ride.vehicles.filter(function (id) { return id !== 65535; }).map(function (head) {
        nCars = 0;
        /** @type {number | null} */
        var id = head;
        for (; id !== null; id = car(id).nextCarOnTrain) {
            car(id).mass += SETTINGS.guestMass * (car(id).numSeats & 0x7F);
            nCars++;
        }
        /** @type {Record<string, boolean>} */
        var seen = {};
        return { head: car(head), nStops: 0, away: false, seen: seen };
    });

    /**
     * @param {typeof trains[0]} train
     * @param {number} tick
     */
    function watch(train, tick) {
        var status = train.head.status;
        if (status === "crashing" || status === "crashed") return "crashed";
        if (status === "departing" || status === "travelling_cable_lift") train.away = true;
        if (status === "arriving" && train.head.velocity < 0 && !isShuttle) return "rolled_back";
        if (train.away && !/^(departing|travelling|arriving|.*cable_lift)$/.test(status)) {
            train.away = false;
            train.seen = {};
            train.nStops++;
        }
        if (tick % 64 === 0) {
            var at = train.head.trackLocation, place = [at.x, at.y, at.z].join();
            if (!train.seen[place]) idle = 0;
            train.seen[place] = true;
        }
        return "";
    }

    return function (tick) {
        if (finished || tick % GLANCE) return;
        var outcome = "", home = true;
        for (var i = 0; i < trains.length && !outcome; i++) {
            outcome = watch(trains[i], tick);
            home = home && trains[i].nStops >= SETTINGS.laps * nStations;
        }
        if (!outcome && home && ride.excitement >= 0) outcome = "completed";
        if (!outcome && (idle += GLANCE) > PATIENCE) outcome = "stalled";
        if (!outcome) return;
        finished = true;
        /** @type {Record<string, unknown>} */
        var verdict = outcome === "completed" ? results(ride) : {};
        verdict.outcome = outcome;
        verdict.trains = trains.length;
        verdict.cars = nCars;
        // Closing a ride a second time takes its trains away, and they cost time.
        act("ridesetstatus", { ride: ride.id, status: CLOSED });
        act("ridesetstatus", { ride: ride.id, status: CLOSED });
        done(verdict);
    };
}

/** @param {Ride} ride */
function results(ride) {
    return {
        ratings: [ride.excitement, ride.intensity, ride.nausea],
        stats: {
            max_speed: ride.maxSpeed,
            average_speed: ride.averageSpeed,
            max_positive_g: ride.maxPositiveVerticalGs,
            max_negative_g: ride.maxNegativeVerticalGs,
            max_lateral_g: ride.maxLateralGs,
            air_time: ride.totalAirTime,
            highest_drop: ride.highestDropHeight * 0.75,
            length: ride.rideLength,
            drops: ride.numDrops,
            lift_hills: ride.numLiftHills,
            upkeep: ride.runningCost
        }
    };
}
