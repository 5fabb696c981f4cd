from rctai.search.core._plan import Plan

WIDTH_LIMIT: int

def search(
    plan: Plan, width: int, seed: int
) -> tuple[int, list[tuple[list[tuple[int, int]], tuple[int, int, int]]]]: ...
