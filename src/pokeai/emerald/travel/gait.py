"""Single steps: at a run, at a walk, or on the Mach Bike, which has to be braked in good time."""

import math
from functools import lru_cache
from typing import NamedTuple

from pokeai.console.emulator import Button
from pokeai.emerald.cartridge import tiles
from pokeai.emerald.cartridge.maps import Atlas, GameMap
from pokeai.emerald.cartridge.tiles import Direction, ahead
from pokeai.emerald.input.controls import Controls
from pokeai.emerald.state.bag import Item
from pokeai.emerald.state.field import Field
from pokeai.emerald.travel.terrain import STEP

_BUTTONS: dict[int, int] = {way: Button[way.name] for way in Direction}
_GEARS = (16, 8, 4)  # the frames that the bike takes over a tile
#: In steps: how far ahead a course matters; and the shortest on which the bike beats running.
HORIZON, _WORTH_MOUNTING, _WORTH_STAYING_ON = 14, 10, 6
_ON_CYCLING_ROAD = 0x88B


class Course(NamedTuple):
    """The next steps that a bike could take, after which it must be still unless it `rolls_on`."""

    ways: tuple[int, ...] = ()
    rolls_on: bool = False


def pedal(gear: int, speed: int) -> tuple[int, int, int]:
    """The frames that a step takes with a direction held, and the gear and speed after it."""
    return _GEARS[gear], min(gear + 1, 2), gear + gear // 2


def coast(gear: int, speed: int) -> tuple[int, int, int]:
    """The same with nothing held. The bike goes straight on for as long as it has any speed."""
    return _GEARS[speed - 1], speed - 1, speed - 1


@lru_cache(4096)
def plan_braking(gear: int, speed: int, heading: int, ways: tuple[int, ...]) -> tuple[float, bool]:
    """The fewest frames in which to take those steps and be still, and whether the first coasts."""
    if not ways:
        return (math.inf if speed else 0), False
    plans = []
    for act in (coast, pedal) if speed and ways[0] == heading else (pedal,):
        frames, *after = act(gear, speed)
        plans.append((frames + plan_braking(*after, ways[0], ways[1:])[0], act is coast))
    return min(plans, key=lambda plan: plan[0])


class Gait:
    def __init__(self, controls: Controls, atlas: Atlas) -> None:
        self._controls, self._atlas = controls, atlas
        self._field = Field(controls.emulator)

    @property
    def has_bike(self) -> bool:
        """Whether SELECT brings out the Mach Bike."""
        field = self._field
        return field.registered_item == Item.MACH_BIKE and field.has_key_item(Item.MACH_BIKE)

    def suit(self, course: Course, must_ride: bool = False) -> None:
        """Gets on the bike for a long course, and off it for a short one."""
        field, length = self._field, len(course.ways)
        if not self.has_bike or field.is_surfing or field.flag(_ON_CYCLING_ROAD):
            return
        if field.is_cycling:
            change = not (length or must_ride) or (
                field.is_free and length < _WORTH_STAYING_ON and not must_ride
            )
        else:
            change = (
                (must_ride or length >= _WORTH_MOUNTING)
                and self._map.allows_cycling
                and not self._map.is_underwater
                and field.underfoot not in tiles.ON_FOOT_ONLY
            )
        if change:
            self.stop()
            if field.has_control:
                was_cycling = field.is_cycling
                self._controls.tap(Button.SELECT)
                self._controls.wait_until(lambda: field.is_cycling != was_cycling, "the bike", 60)
                self._controls.wait_until(lambda: field.has_control, "the bike", 60)

    def step(self, way: int, course: Course | None = None, is_quiet: bool = False) -> bool:
        """Returns early in the step, or False if the game takes over or something is in the way.

        `course` begins with this step. A quiet step does not run, which makes trainers look round.
        """
        field, controls = self._field, self._controls
        buttons, ways = _BUTTONS[way], course.ways if course and course.ways else (way,)
        if field.is_on_mach_bike:
            is_braking = not (course and course.rolls_on)
            if is_braking and plan_braking(*field.bike_motion, field.facing, ways)[1]:
                buttons = Button.NONE
        elif not (field.is_cycling or is_quiet or self._map.is_underwater):  # B means more there
            buttons |= Button.B
        start = field.position
        for _ in range(6 * STEP):
            if not field.has_control:
                break
            controls.hold(buttons)
            if field.position != start:
                if not field.is_cycling:
                    controls.hold(buttons, STEP - 3)  # safely inside the shortest step
                return True
        return False

    def face(self, way: int) -> bool:
        """A turn can start a wild battle, which is left for the caller to play."""
        field = self._field
        if field.facing != way:
            for _ in range(4 * STEP):  # a bump into a wall is played out first
                if field.facing == way or not field.has_control:
                    break
                self._controls.hold(_BUTTONS[way])
            self.stop()
        return field.has_control

    def stop(self) -> None:
        field = self._field
        self.brake()
        self._controls.wait(2)
        self._controls.wait_until(lambda: field.is_free or not field.has_control, "a standstill")

    def brake(self) -> None:
        """A bike that is still rolling is turned into a wall. With none beside it, it rolls on."""
        field = self._field
        for _ in range(sum(_GEARS) + 2):
            if not (field.is_on_mach_bike and field.bike_motion[1] and field.has_control):
                return
            self._controls.hold(next((_BUTTONS[w] for w in Direction if self._is_wall(w)), 0))

    @property
    def _map(self) -> GameMap:
        return self._atlas[self._field.map]

    def _is_wall(self, way: int) -> bool:
        (x, y), rows = (
            ahead(self._field.position, way),
            self._atlas.layout(self._field.layout_id).rows,
        )
        return 0 <= y < len(rows) and 0 <= x < len(rows[0]) and rows[y][x][:2] == (True, 0)
