"""Works out which pieces each ride type's build menu offers, from its groups of pieces."""

from typing import Any

Fact = dict[str, Any]

ENOUGH_DESIGNS = 4  # with fewer, a type is taken to have the groups that its family uses
TD6_PIECES = 256
BOOSTER, BLOCK_BRAKES, BLOCK_BRAKES_AT_SPEED = 100, 216, 350
CURVED_LIFTS = (209, 210)  # which have a chain of their own
# Groups that the menu asks for, where the game files a piece under another or under none.
INSTEAD = {
    range(126, 132): "slope_vertical",
    range(178, 182): "slope_curve_banked",
    range(249, 253): "curve_vertical",
    range(341, 345): "diag_slope_steep_long",
}
AS_WELL = {
    range(62, 66): "flat_to_steep_slope",
    range(154, 158): "flat_to_steep_slope",
    range(137, 141): "flat_roll_banking",
    range(158, 172): "flat_roll_banking",
    range(162, 170): "diag_slope",
    range(217, 225): "slope_roll_banking",
    range(349, 350): "diag_brakes",
}
STEEP_GROUPS = {"slope_steep_up", "slope_steep_down"}


def groups_needed(piece: Fact) -> set[str]:
    number = piece["id"]
    needed = {next((group for ids, group in INSTEAD.items() if number in ids), piece["group"])}
    needed |= {group for ids, group in AS_WELL.items() if number in ids}
    if piece["start_diagonal"] or piece["end_diagonal"]:
        needed.add("curve_large")
    return needed - {"flat"}


def offered(pieces: list[Fact], groups: set[str], drawable: list[int]) -> set[int]:
    def has_slope(piece: Fact) -> bool:
        is_steep = "60" in piece["start_pitch"] + piece["end_pitch"]
        return not is_steep or bool(STEEP_GROUPS & groups)

    return {
        piece["id"]
        for piece in pieces
        if piece["id"] in drawable and set() < groups_needed(piece) <= groups and has_slope(piece)
    }


def chainable(piece: Fact, groups: set[str]) -> bool:
    needed = {"lift_hill"}
    needed |= {"lift_hill_curve"} if piece["chain_needs_curved_lift"] else set()
    needed |= {"lift_hill_steep"} if piece["chain_needs_steep_lift"] else set()
    return piece["id"] in CURVED_LIFTS or (piece["chain_allowed"] and needed <= groups)


def menu_of(ride: Fact, pieces: list[Fact]) -> list[list[Any]]:
    """The fields of a rides.Side for each side of the track, beginning with the station's."""
    sides = []
    for is_inverted in (False, True)[: 1 + ("has_inverted_variant" in ride["flags"])]:
        groups = set(ride["inverted_groups" if is_inverted else "track_groups"])
        drawable = ride["drawable_pieces_inverted" if is_inverted else "drawable_pieces"]
        ids = offered(pieces, groups, drawable)
        plain = offered(pieces, set(ride["covered_groups"]), drawable)
        covered = {f"{pieces[number]['name']}_covered" for number in plain}
        ids |= {piece["id"] for piece in pieces if piece["name"] in covered}
        ids |= {BLOCK_BRAKES_AT_SPEED} if BLOCK_BRAKES in ids else set()
        chained = {number for number in ids if chainable(pieces[number], groups)}
        if "up_incline_requires_lift" in ride["flags"]:
            ids = {i for i in ids if i in chained or "up" not in pieces[i]["flags"]}
        sides.append([sorted(ids), sorted(chained), is_inverted])
    return sides[::-1] if "start_construction_inverted" in ride["flags"] else sides


def always_chained(ride: Fact, pieces: list[Fact]) -> list[int]:
    every_climb = "up_incline_requires_lift" in ride["flags"]
    _, chained, _ = menu_of(ride, pieces)[0]
    return [i for i in chained if i in CURVED_LIFTS or (every_climb and "up" in pieces[i]["flags"])]


def usual_pieces(
    ride: Fact, pieces: list[Fact], own: list[set[int]], family: list[set[int]]
) -> set[int]:
    """The pieces on the menu that the family's designs use, in groups that the type's own do.

    OpenRCT2 has widened the menus, a group at a time, so these suit the original game too.
    """
    menu = {number for ids, _, _ in menu_of(ride, pieces) for number in ids if number < TD6_PIECES}
    examples = set().union(*(own if len(own) >= ENOUGH_DESIGNS else family)) & menu
    groups = {group for number in examples for group in groups_needed(pieces[number])}
    used = set().union(*family)
    used |= {pieces[number]["mirror"] for number in used}
    usual = {number for number in menu & used if groups_needed(pieces[number]) <= groups}
    # A type that the original game lacks has no file to suit, and may have no other drive.
    return usual | (menu & {BOOSTER} if ride["name"] == "lsm_rc" else set())
