"""Key items that somebody hands over for the asking, and that a job may need."""

from typing import NamedTuple

from pokeai.emerald.cartridge.places import Place
from pokeai.emerald.input.controls import Stalled
from pokeai.emerald.input.scenes import YES
from pokeai.emerald.jobs.worksite import Worksite
from pokeai.emerald.travel import targets
from pokeai.emerald.travel.routes import Target

_EXIT = 2  # of the contest's receptionist


class Gift(NamedTuple):
    item: int
    place: int
    local_id: int
    answer: int = YES

    @property
    def giver(self) -> Target:
        return targets.person(self.place, self.local_id)

    def is_had(self, site: Worksite) -> bool:
        return site.field.has_key_item(self.item)

    def fetch(self, site: Worksite) -> None:
        if not self.is_had(site):
            site.walker.visit(self.giver, [self.answer])
        if not self.is_had(site):
            raise Stalled(f"no {site.tables.item(self.item).name} was handed over")


POKEBLOCK_CASE = Gift(273, Place.LILYCOVE_CITY_CONTEST_LOBBY, 1, _EXIT)
