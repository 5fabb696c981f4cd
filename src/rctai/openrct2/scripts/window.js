// The window: a list of options for the ride last built on. Clicking one builds it.

var WINDOW = "rctai", TITLE = "Coaster suggestions", GHOST = 1 << 6;

register(function () {
    if (typeof ui === "undefined") return;
    var rideId = -1, nAsked = 0, building = false;
    /** @type {Option[]} */
    var options = [];

    /**
     * @param {Option[]} offered
     * @param {string} message
     */
    function show(offered, message) {
        var window = ui.getWindow(WINDOW);
        options = offered;
        if (!window) return;
        /** @type {LabelWidget} */ (window.findWidget("message")).text = message;
        /** @type {ListViewWidget} */ (window.findWidget("options")).items = offered.map(
            function (option) { return option.label; }
        );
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
        var args = /** @type {{ride?: number, flags?: number}} */ (event.args);
        if (building || event.result.error || (args.flags || 0) & GHOST) return;
        if (event.action === "trackplace") rideId = args.ride || 0;
        if (event.action === "trackplace" || event.action === "trackremove") refresh("suggest");
    });

    ui.registerMenuItem(TITLE, function () {
        if (!ui.getWindow(WINDOW)) ui.openWindow({
            classification: WINDOW, title: TITLE, width: 420, height: 130,
            widgets: [
                { type: "label", name: "message", x: 5, y: 20, width: 410, height: 12 },
                {
                    type: "listview", name: "options", x: 5, y: 35, width: 410, height: 70,
                    scrollbars: "none", onClick: choose
                },
                {
                    type: "button", text: "Next piece", x: 5, y: 110, width: 200, height: 14,
                    onClick: function () { refresh("suggest"); }
                },
                {
                    type: "button", text: "Finish the circuit", x: 215, y: 110, width: 200,
                    height: 14, onClick: function () { refresh("finish"); }
                }
            ]
        });
        refresh("suggest");
    });
});
