// The window for suggestions: a list of options for the ride last built on. A click builds one.

var WINDOW = "rctai", TITLE = "Coaster suggestions", GHOST = 1 << 6;

register(function () {
    if (typeof ui === "undefined") return;
    addDesigner();
    var rideId = -1, nAsked = 0, building = false;
    /** @type {Option[]} */
    var options = [];

    /**
     * @param {Option[]} offered
     * @param {string} message
     */
    function show(offered, message) {
        options = offered;
        showIn(WINDOW, offered, message);
    }

    /** @param {"suggest" | "finish"} wish */
    function refresh(wish) {
        var ride = rideId < 0 ? null : map.getRide(rideId), asked = ++nAsked;
        if (!ui.getWindow(WINDOW)) return;
        if (!ride) return show([], "Place a piece of a coaster.");
        show([], "Thinking...");
        consult(ride, wish, function (offered, error) {
            if (asked === nAsked) show(offered, error || "Click one to build it.");
        });
    }

    /** @param {number} row */
    function choose(row) {
        var option = options[row];
        if (!option) return;
        building = true;
        show([], "Building...");
        carryOut(option, function (error) {
            building = false;
            if (error) show([], error);
            else refresh("suggest");
        });
    }

    context.subscribe("action.execute", function (event) {
        var args = /** @type {Placement & {flags?: number}} */ (event.args);
        if (building || event.result.error || args.isFromTrackDesign) return;
        if ((args.flags || 0) & GHOST) return;
        if (event.action === "trackplace") rideId = args.ride || 0;
        if (event.action === "trackplace" || event.action === "trackremove") refresh("suggest");
    });

    ui.registerMenuItem(TITLE, function () {
        if (!ui.getWindow(WINDOW)) ui.openWindow({
            classification: WINDOW, title: TITLE, width: 420, height: 130,
            widgets: listWidgets(420, "", choose).concat([
                button("Next piece", 5, 110, function () { refresh("suggest"); }),
                button("Finish the circuit", 215, 110, function () { refresh("finish"); })
            ])
        });
        refresh("suggest");
    });
});
