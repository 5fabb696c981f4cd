from collections.abc import Sequence
from typing import final

from rctai._estimate import Estimator
from rctai._lstm import Network
from rctai._site import Site
from rctai.plans import Limits, Quota
from rctai.styles import Tastes

@final
class Plan:
    def __new__(
        cls,
        site: Site,
        estimator: Estimator,
        network: Network,
        limits: Limits,
        tastes: Tastes,
        quotas: Sequence[Quota],
        figure: Sequence[int] = (),
    ) -> Plan: ...
