from rctai.search.core._guide import Guide
from rctai.search.core._plan import Plan

WIDTH_LIMIT: int

def search(
    plan: Plan, width: int, seed: int, guide: Guide | None = None
) -> tuple[int, list[tuple[list[tuple[int, int]], tuple[int, int, int]]]]: ...
