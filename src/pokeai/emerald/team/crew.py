"""Carrying out steps in the game, and reading the world that the next decision is made in."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from pokeai.emerald.deciding import steps as do
from pokeai.emerald.deciding.world import Spot, World
from pokeai.emerald.input import pc
from pokeai.emerald.input.controls import Stalled
from pokeai.emerald.input.menus import Menus
from pokeai.emerald.input.shop import Shop, sell
from pokeai.emerald.state.bag import read_bag, read_money
from pokeai.emerald.strategy.tactics import Tactics
from pokeai.emerald.team.scout import Scout
from pokeai.emerald.travel import targets
from pokeai.emerald.travel.walker import Walker

_REPEL_STEPS = 0x4021  # the game's variable


class Crew:
    """Decides nothing. `world` gives what stays the same all game. Only trips need a walker."""

    def __init__(
        self, world: World, menus: Menus, tactics: Tactics, tell: Callable[[str, str], object]
    ) -> None:
        self._world, self._menus, self._tactics, self._tell = world, menus, tactics, tell
        #: The name of the story's goal that the steps serve.
        self.goal = ""
        self.wanted_trainers = frozenset[int]()
        self._dropped: set[tuple[str, str]] = set()
        self._spent: set[Spot | int] = set()
        self._losses = Counter[str]()
        self._least_level = 0

    def look(self, walker: Walker | None = None) -> World:
        menus, field = self._menus, self._menus.field
        return replace(
            self._world,
            party=tuple(menus.party()),
            whole_bag=read_bag(menus.emulator),
            money=read_money(menus.emulator),
            badge_flags=field.badge_flags,
            repel_steps=field.var(_REPEL_STEPS),
            frame=menus.emulator.frame,
            near=Scout(walker, menus) if walker else self._world.near,
            goal=self.goal,
            wants_wilds=bool(self._tactics.is_training or self._tactics.quarry),
            registered_item=field.registered_item,
            wanted_trainers=self.wanted_trainers,
            least_level=self._least_level,
            spent=frozenset(self._spent),
        )

    def note_loss(self) -> None:
        """One loss may be luck. Each further one on a goal calls for a level more than the last."""
        self._least_level = min(self.look().carrier.level + self._losses[self.goal], 100)
        self._losses[self.goal] += 1

    def carry_out(self, step: do.Step, walker: Walker | None = None) -> None:
        do.follow([step], lambda: self.look(walker), lambda action: self._act(action, walker))

    def _act(self, action: do.Action, walker: Walker | None) -> None:
        menus = self._menus
        match action:
            case do.UseItem(item, slot, move_slot):
                menus.use(item, slot, move_slot)
            case do.GiveItem(item, slot):
                menus.give(item, slot)
            case do.Swap(slot, other):
                menus.swap(slot, other)
            case do.SetOptions(options):
                menus.set_options(options)
            case do.Register(item):
                menus.register(item)
            case do.SetPace(wanted):
                self.wanted_trainers = wanted
            case do.CloseMenus():
                menus.close()
            case do.Seek(move):
                self._tactics.quarry = move
            case do.Tell(text):
                self._tell("errand", text)
            case do.NoteProgress(since):
                if menus.controls.deadline:
                    menus.controls.deadline += menus.emulator.frame - since
            case do.Stall(reason):
                raise Stalled(reason)
            case do.Try(name, step):
                if (errand := (self.goal, name)) not in self._dropped:
                    self._dropped.add(errand)  # and there it stays, if the step raises
                    self.carry_out(step, walker)
                    self._dropped.remove(errand)
            case _:
                assert walker is not None
                self._travel(action, walker)

    def _travel(self, trip: do.Trip, walker: Walker) -> None:
        match trip:
            case do.Heal():
                walker.heal()
            case do.PickUp(items):
                walker.pick_up(items)
            case do.Buy(stock, items, sold):
                clerk = targets.anyone(lambda land, p: land.stocks.get(p.local_id) == stock)
                walker.visit(clerk, settle=False)
                sell(self._menus, sold)
                shop = Shop(self._menus)
                for item in shop.stock:
                    shop.buy(item, items.get(item, 0))
                self._menus.close()
            case do.Pursue(goal):
                self._tell("errand", goal.name)
                walker.visit(goal.target, goal.answers, done=lambda: goal.is_done(walker.field))
            case do.StartPC():
                walker.use_pc()
            case do.Deposit(slot):
                pc.deposit(self._menus, slot)
            case do.Withdraw(box, place):
                pc.withdraw(self._menus, box, place)
            case do.Hunt(spot):
                walker.pace(*spot)
            case do.Spar(int(trainer)):
                self._spent.add(trainer)
                walker.fight(trainer)
            case do.Spar(tuple(spot)):
                self._spent.add(spot)  # and there it stays, if the walk raises
                self._tactics.is_training = True
                walker.pace(*spot)
                self._tactics.is_training = False
                self._spent.remove(spot)
