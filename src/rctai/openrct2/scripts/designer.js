// The window for whole rides: drag out an area, pick a type and a budget, and click a ride.

var DESIGNER = "rctai designer", DESIGNER_TITLE = "Design a coaster here";

function addDesigner() {
    /** @type {Area | null} */
    var area = null;
    /** @type {Offer[]} */
    var offers = [];
    /** @type {(number | null)[]} */
    var types = [];
    var nAsked = 0;

    /**
     * @param {Offer[]} offered
     * @param {string} message
     */
    function show(offered, message) {
        offers = offered;
        showIn(DESIGNER, offered, message);
    }

    /** Only the answer to the latest question is shown. */
    function listener() {
        var asked = ++nAsked;
        show([], "Thinking...");
        /** @type {(offered: Offer[], error: string) => void} */
        return function (offered, error) {
            if (asked === nAsked) show(offered, error || "Click one to build it.");
        };
    }

    function design() {
        var window = ui.getWindow(DESIGNER);
        if (!window) return;
        var text = /** @type {TextBoxWidget} */ (window.findWidget("budget")).text;
        var choice = /** @type {DropdownWidget} */ (window.findWidget("type")).selectedIndex;
        if (!area) return show([], "Choose an area first.");
        if (!/^\s*(\d+|\d{1,3}([ ,.]\d{3})+)?\s*$/.test(text)) {
            return show([], "The budget is whole pounds, or empty for all your cash.");
        }
        var digits = text.replace(/\D/g, "");
        askForRides(area, types[choice], digits ? Number(digits) : null, listener());
    }

    function chooseArea() {
        /** @type {CoordsXY | undefined} */
        var from;
        ui.activateTool({
            id: DESIGNER, cursor: "cross_hair", filter: ["terrain", "water"],
            onDown: function (event) { from = event.mapCoords; },
            onMove: function (event) {
                var to = event.mapCoords, start = event.isDown && from || to;
                if (!to || !start || !to.x) return;
                var x = Math.min(start.x, to.x), y = Math.min(start.y, to.y);
                var far = { x: Math.max(start.x, to.x), y: Math.max(start.y, to.y) };
                ui.tileSelection.range = { leftTop: { x: x, y: y }, rightBottom: far };
                if (!event.isDown) return;
                area = [x >> 5, y >> 5, (far.x - x >> 5) + 1, (far.y - y >> 5) + 1];
            },
            onUp: function () {
                if (ui.tool) ui.tool.cancel();
                design();
            },
            onFinish: function () { ui.tileSelection.range = null; }
        });
    }

    /** @param {number} row */
    function choose(row) {
        var offer = offers[row];
        if (!offer) return;
        var rest = offers.filter(function (other) { return other !== offer; }), all = offers;
        show([], "Building...");
        buildOffer(offer, function (error) {
            if (!error) ui.mainViewport.scrollTo(offer.job.doors[0]);
            show(error ? all : rest, error || offer.name + " is on its test run.");
        });
    }

    ui.registerMenuItem(DESIGNER_TITLE, function () {
        if (ui.getWindow(DESIGNER)) return;
        var names = ["Any type"];
        types = [null];
        researchedRides().forEach(function (train) {
            var type = train.rideType[0];
            if (!SETTINGS.titles[type] || types.indexOf(type) >= 0) return;
            types.push(type);
            names.push(SETTINGS.titles[type]);
        });
        ui.openWindow({
            classification: DESIGNER, title: DESIGNER_TITLE, width: 620, height: 150,
            widgets: listWidgets(620, "Choose an area.", choose).concat([
                {
                    type: "dropdown", name: "type", x: 5, y: 110, width: 300, height: 14,
                    items: names, selectedIndex: 0
                },
                { type: "label", text: "Budget, pounds:", x: 315, y: 111, width: 95, height: 12 },
                { type: "textbox", name: "budget", x: 415, y: 110, width: 200, height: 14 },
                button("Drag out an area", 5, 130, chooseArea),
                button("Design again", 210, 130, design),
                button("Rides of the batch", 415, 130, function () {
                    askForOffers({ wish: "batch" }, listener());
                })
            ])
        });
    });
}
