// Asks `rctai serve` how to go on with a ride, and builds what the player picks.

var N_SHOWN = 5;
var ROOM_TO_SUGGEST = 12, ROOM_TO_FINISH = 24; // tiles round a ride
var PACKET = 1 << 15; // a socket does not say when it has taken only part of what it was given
var NO_ANSWER = "No answer: is `rctai serve` running?";

/**
 * One line of JSON each way, on a connection of its own.
 * @param {object} request
 * @param {(reply: Reply) => void} done
 */
function ask(request, done) {
    var socket = network.createSocket(), received = "", over = false;

    /** @param {Reply} reply */
    function end(reply) {
        if (over) return;
        over = true;
        socket.destroy({});
        done(reply);
    }
    socket.on("error", function () { end({ error: NO_ANSWER }); });
    socket.on("close", function () { end({ error: NO_ANSWER }); });
    socket.on("data", function (data) {
        received += data;
        if (received.slice(-1) !== "\n") return;
        var reply = { error: "Something other than `rctai serve` answered." };
        try {
            reply = JSON.parse(received);
        } catch (error) { /* the reply above stands */ }
        end(reply);
    });
    socket.connect(SETTINGS.port, "127.0.0.1", function () {
        send(JSON.stringify(request) + "\n");
    });

    /** @param {string} text */
    function send(text) {
        if (over) return;
        socket.write(text.slice(0, PACKET));
        if (text.length > PACKET) context.setTimeout(function () { send(text.slice(PACKET)); }, 1);
    }
}

/**
 * The element that the piece under an iterator starts with.
 * @param {TrackIterator} iterator
 */
function firstElement(iterator) {
    var segment = /** @type {TrackSegment} */ (iterator.segment), at = iterator.position;
    return trackAt(at).filter(function (track) {
        var element = track.element;
        return element.trackType === segment.type && element.sequence === 0
            && element.direction === at.direction && element.baseZ === at.z + segment.elements[0].z;
    })[0];
}

/**
 * The unbroken track through a ride's first station, or null if it has none.
 * @param {Ride} ride
 */
function readRide(ride) {
    var stations = ride.stations.filter(function (station) { return station.length; });
    var station = stations[0];
    var platform = station && trackAt(station.start).filter(function (track) {
        return track.element.ride === ride.id && track.element.baseZ === station.start.z;
    })[0];
    var iterator = platform && map.getTrackIterator(station.start, platform.index);
    if (!iterator) return null;

    var walker = iterator;
    function place() {
        return JSON.stringify(walker.position) + /** @type {TrackSegment} */ (walker.segment).type;
    }
    var home = place();
    while (walker.previous() && place() !== home) { /* back to the loose end, if there is one */ }
    var start = walker.position, first = place(), pieces = [], xs = [], ys = [];
    do {
        var track = firstElement(walker);
        if (!track) break; // the construction window's preview of the next piece
        var element = track.element;
        var speed = element.brakeBoosterSpeed || 0;
        pieces.push([element.trackType, element.hasChainLift, speed, Boolean(element.isInverted)]);
        xs.push(walker.position.x >> 5);
        ys.push(walker.position.y >> 5);
    } while (walker.next() && place() !== first);
    var x = Math.min.apply(null, xs), y = Math.min.apply(null, ys);
    /** @type {Area} */
    var area = [x, y, Math.max.apply(null, xs) - x + 1, Math.max.apply(null, ys) - y + 1];
    return {
        rideType: ride.type, train: ride.object.identifier, liftSpeed: ride.liftHillSpeed,
        area: area, start: start, pieces: pieces,
        entrances: stations.map(function (station) { return station.entrance; }).filter(Boolean),
        exits: stations.map(function (station) { return station.exit; }).filter(Boolean)
    };
}

/**
 * Gets options from the server, best first, and keeps those that the park has room for.
 * @param {Ride} ride
 * @param {"suggest" | "finish"} wish
 * @param {(options: Option[], error: string) => void} done
 */
function consult(ride, wish, done) {
    var track = readRide(ride);
    if (!track) return done([], "Build a station first.");
    var margin = wish === "finish" ? ROOM_TO_FINISH : ROOM_TO_SUGGEST;
    var land = readPark(track.area, margin, ride.id);
    ask({ protocol: SETTINGS.protocol, wish: wish, ride: track, park: land }, function (reply) {
        var reason = reply.error || "Nothing fits here.";
        var options = (reply.options || []).filter(function (option) {
            var fits = false;
            var pieces = forRide(ride, option.pieces, false);
            inTurn("queryAction", "trackplace", pieces, function (refusal) {
                fits = !refusal;
                if (refusal) reason = refusal.reason;
            });
            return fits;
        });
        done(options.slice(0, N_SHOWN), options.length ? "" : reason);
    });
}

/**
 * @param {Option} option
 * @param {(error: string) => void} done
 */
function carryOut(option, done) {
    inTurn("executeAction", "trackplace", option.pieces, function (refusal) {
        done(refusal ? refusal.reason : "");
    });
}
