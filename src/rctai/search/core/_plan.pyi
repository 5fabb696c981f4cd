from collections.abc import Sequence
from typing import final

from rctai.model._lstm import Network
from rctai.search.core._estimate import Estimator
from rctai.search.core._site import Site
from rctai.search.plans import Limits, Quota
from rctai.search.styles import Scoring

@final
class Plan:
    def __new__(
        cls,
        site: Site,
        estimator: Estimator,
        network: Network,
        limits: Limits,
        scoring: Scoring,
        quotas: Sequence[Quota],
        figure: Sequence[int] = (),
    ) -> Plan: ...
