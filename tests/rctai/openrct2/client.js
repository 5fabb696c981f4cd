// Stands in for the designer's window in a park of its own, with no cheat but money: gets rides,
// builds some, and reports on each one's test. Then it may open them, and count who rides.

register(function () {
    var tick = 0, tests = [], opened = [], openedAt = 0, isIdle = false, nIdle = 0, earlyRiders = {};
    SETTINGS.cheats.forEach(function (name) { cheats[name] = false; });
    context.paused = false;

    function census() {
        var counts = {};
        readPark([0, 0, map.size.x, map.size.y], 0).elements.forEach(function (part, at) {
            if (at % 10 === 4) counts[PARTS[part]] = (counts[PARTS[part]] || 0) + 1;
        });
        return { parts: counts, rides: map.numRides, cash: park.cash };
    }

    function build(offers) {
        var offer = offers.shift(), cash = park.cash, spent = 0;
        if (!offer) return;
        var before = SETTINGS.census && census();
        var till = context.subscribe("action.execute", function (event) {
            spent += event.result.error ? 0 : event.result.cost || 0;
        });
        buildOffer(offer, function (error, ride) {
            till.dispose();
            isIdle = isIdle || Boolean(error);
            var facts = { name: offer.name, promised: offer.ratings, price: offer.cost };
            if (error) report({ error: error, before: before, after: before && census() });
            else tests.push({ ride: ride, facts: merged(facts, { cost: spent / 10, cash: cash }) });
            build(offers);
        });
    }

    function begin() {
        act("gamesetspeed", { speed: TOP_SPEED });
        if (SETTINGS.cash) park.cash = 10 * SETTINGS.cash;
        (SETTINGS.invent || []).forEach(function (train) {
            var item = { type: "ride", category: "rollercoaster", object: loadObject(train) };
            item.rideType = objectManager.getObject("ride", item.object).rideType[0];
            park.research.inventedItems = park.research.inventedItems.concat([item]);
        });
        function pick(offers, error) {
            isIdle = Boolean(error);
            if (error) return report({ error: error });
            build(SETTINGS.picks.map(function (number) { return offers[number]; }));
        }
        if (SETTINGS.area) askForRides(SETTINGS.area, SETTINGS.rideType, SETTINGS.budget, pick);
        else askForOffers({ wish: "batch" }, pick);
    }

    function watch(test) {
        test.look = test.look || startTest(test.ride, function (verdict) {
            report(merged(verdict, test.facts));
            opened.push(test.ride);
            if (opened.length < SETTINGS.picks.length || !SETTINGS.openFor) return;
            openedAt = tick;
            opened.forEach(function (ride) {
                act("ridesetprice", { ride: ride.id, price: 0, isPrimaryPrice: true });
                act("ridesetstatus", { ride: ride.id, status: 1 });
            });
        });
        test.look(tick);
    }

    function queueOf(ride) {
        var tiles = 0;
        for (var x = 0; x < map.size.x; x++) {
            for (var y = 0; y < map.size.y; y++) {
                tiles += map.getTile(x, y).elements.filter(function (element) {
                    return element.isQueue && element.ride === ride.id;
                }).length;
            }
        }
        var riders = ride.totalCustomers - earlyRiders[ride.id];
        return { riders: riders, queueTiles: tiles, status: ride.status };
    }

    /** A `crowd` comes in at the gate first, and has `warmUp` ticks to find the ride. */
    function trade(ticks) {
        var warmUp = SETTINGS.warmUp || 0;
        if (ticks < 4 * SETTINGS.crowd && ticks % 4 === 0) {
            park.setFlag("open", true);
            park.entranceFee = 0;
            park.generateGuest();
        }
        if (ticks === warmUp) {
            opened.forEach(function (ride) { earlyRiders[ride.id] = ride.totalCustomers; });
        }
        if (ticks === warmUp + SETTINGS.openFor) report({ open: opened.map(queueOf) });
    }

    context.subscribe("interval.tick", function () {
        try {
            if (tick++ === 0) begin();
            tests.forEach(watch);
            if (openedAt) trade(tick - openedAt);
            if (tick % 1024 === 0) report({});
            if (isIdle && ++nIdle > 2048) report({ fault: "there is nothing more to report" });
        } catch (error) {
            report({ fault: String(error) });
        }
    });
});
