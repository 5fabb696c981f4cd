"""What every job is made of, and how one is refused."""

from abc import ABC, abstractmethod
from collections.abc import Collection

from pokeai.emerald.jobs.worksite import Worksite
from pokeai.errors import JobError

#: The kinds of job that can bring a badge, an HM or prize money, or move the story on.
PROGRESS = ("beat", "go", "catch", "train")
#: Those that change who is in the party.
REGROUPING = ("catch", "deposit", "withdraw")


class Refused(JobError):
    """The job cannot be done in the game as it stands. The message says why."""

    def __init__(self, reason: str, remedies: Collection[str] = ()) -> None:
        super().__init__(reason)
        #: The kinds of job after which the answer might be different.
        self.remedies = remedies


class Job(ABC):
    """Holds no state but the worksite's notes, so that a run can be resumed in the middle."""

    @abstractmethod
    def is_done(self, site: Worksite) -> bool:
        """Asked first, so this is where a job notes what it starts from."""

    @abstractmethod
    def check(self, site: Worksite) -> object:
        """Raises Refused if the job cannot be done. It takes no game time."""

    @abstractmethod
    def advance(self, site: Worksite) -> None:
        """Plays a stretch, such as one trip or one battle. Raises Stalled if nothing came of it."""

    @abstractmethod
    def result(self, site: Worksite) -> str:
        """How things stand once it is done."""

    @property
    def verb(self) -> str:
        return type(self).__name__.lower()

    @property
    def deeds(self) -> set[str]:
        """The remedies that it counts as."""
        return {self.verb}
