"""Says what is in the way, where no ride fits."""

from collections import Counter

from rctai.parks.designer import Setback
from rctai.parks.park import FLAGS, KIND, NO_HIGH_CONSTRUCTION, NO_TREE_REMOVAL
from rctai.parks.scouting import MAX_WALK, Scout
from rctai.track.land import Flag, Kind

TROUBLES = {
    Setback.NO_STAND: "there is no room for a station and its doors",
    Setback.NO_ROUTE: "no path can be laid from a station's doors to the park's paths",
    Setback.NO_CIRCUIT: "a station fits, but no circuit does",
}


def what_is_in_the_way(scout: Scout, setbacks: Counter[Setback]) -> str:
    park, allowed = scout.park, scout.is_allowed
    where = "the area" if scout.area else "the park"
    if not allowed.any():
        return f"nothing fits: the park owns no land{' in the area' * bool(scout.area)}"
    if scout.walk[allowed].min() >= MAX_WALK:
        return f"nothing fits: {where} is {MAX_WALK} tiles or more from any path that guests reach"
    kinds = park.things[:, KIND]
    stays = park.things[:, FLAGS] & Flag.REMOVABLE.value == 0
    scenery = "trees and large scenery" if NO_TREE_REMOVAL in park.bans else "large scenery"
    takers = {
        "rides": kinds == Kind.RIDE,
        "paths": (kinds == Kind.PATH) | (kinds == Kind.QUEUE),
        f"{scenery} that must stay": (kinds == Kind.SCENERY) & stays,
    }
    counts = {name: (scout.count(which)[allowed] > 0).sum() for name, which in takers.items()}
    facts = [f"{where} has {allowed.sum():,} tiles to build on"]
    facts += [f"{count:,} hold {name}" for name, count in counts.items() if count]
    facts += ["high construction is banned"] * (NO_HIGH_CONSTRUCTION in park.bans)
    trouble = next((t for t in reversed(Setback) if setbacks[t]), Setback.NO_STAND)
    return f"nothing fits: {TROUBLES[trouble]} ({'; '.join(facts)})"
