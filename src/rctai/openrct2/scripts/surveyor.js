// Describes part of the park to `rctai serve`, as rows of the table that parks/park.py explains.

var PARTS = [
    "surface", "footpath", "track", "small_scenery", "entrance", "wall", "large_scenery", "banner"
];
var FILLS_TILE = 1 << 0, IS_TREE = 1 << 28, OWNED = 0x20, RIGHTS = 0x10;
/** @type {[ParkFlags, string][]} */
var BANS = [
    ["forbidTreeRemoval", "no_tree_removal"], ["forbidHighConstruction", "no_high_construction"]
];

/** @param {RideObject} train */
function mayBuild(train) {
    return cheats.ignoreResearchStatus || park.research.isObjectResearched("ride", train.index);
}

function researchedRides() {
    return objectManager.getAllObjects("ride").filter(mayBuild);
}

/**
 * The tiles of an area and a margin round it. A ride that is being built is left out.
 * @param {Area} area
 * @param {number} margin
 * @param {number} [exceptRide]
 */
function readPark(area, margin, exceptRide) {
    var x0 = Math.max(area[0] - margin, 0), x1 = Math.min(area[0] + area[2] + margin, map.size.x);
    var y0 = Math.max(area[1] - margin, 0), y1 = Math.min(area[1] + area[3] + margin, map.size.y);
    /** @type {number[][]} */
    var scenery = [];
    objectManager.getAllObjects("small_scenery").forEach(function (item) {
        var flags = item.flags;
        scenery[item.index] = [item.removalPrice, flags & IS_TREE ? 1 : 0, flags & FILLS_TILE];
    });

    /**
     * Its direction, and the three details of its kind.
     * @param {TileElement} element
     */
    function detailsOf(element) {
        switch (element.type) {
            case "surface":
                var access = element.hasOwnership ? OWNED : RIGHTS * +element.hasConstructionRights;
                return [0, element.slope, element.waterHeight / 8, access];
            case "footpath":
                var uphill = element.slopeDirection;
                return [uphill || 0, +(uphill !== null), +element.isQueue, element.edges];
            case "small_scenery":
                return [0].concat(scenery[element.object] || [0, 1, 1]);
            case "entrance":
                return [element.direction, element.object, element.sequence, 0];
        }
        return [0, 0, 0, 0];
    }

    /** @param {TileElement} element */
    function isOwn(element) {
        if (element.type === "entrance") return element.object < 2 && element.ride === exceptRide;
        return element.type === "track" && element.ride === exceptRide;
    }

    /** @type {number[]} */
    var table = [];
    for (var x = x0; x < x1; x++) {
        for (var y = y0; y < y1; y++) {
            map.getTile(x, y).elements.forEach(function (element) {
                if (element.isGhost || element.type === "wall" || isOwn(element)) return;
                var kind = PARTS.indexOf(element.type);
                table.push(x, y, element.baseHeight, element.clearanceHeight, kind);
                table.push.apply(table, [element.occupiedQuadrants].concat(detailsOf(element)));
            });
        }
    }
    return {
        corner: [x0, y0],
        size: [x1 - x0, y1 - y0],
        cash: park.getFlag("noMoney") ? null : park.cash / 10,
        bans: BANS.filter(function (ban) { return park.getFlag(ban[0]); }).map(
            function (ban) { return ban[1]; }
        ),
        researched: researchedRides().map(function (train) { return train.identifier; }),
        elements: table
    };
}
