"""Ends a benchmark run with one table: in each group, the best peer's time over ours."""

from collections import defaultdict

import pytest


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter, config):
    if not config.getoption("--benchmark"):
        return
    groups = defaultdict(list)
    for result in config._benchmarksession.benchmarks:
        if result.stats.rounds:
            groups[result.group].append(result)

    terminalreporter.section("best peer / ours, by the fastest round")
    for group, results in sorted(groups.items(), key=lambda item: str(item[0])):
        peers = [result for result in results if "peer" in result.extra_info]
        if not peers:
            continue
        best = min(peers, key=lambda result: result.stats.min)
        for ours in results:
            if "peer" not in ours.extra_info:
                ratio = best.stats.min / ours.stats.min
                against = f"{ours.name} against {best.extra_info['peer']}"
                terminalreporter.line(f"{ratio:8.2f}x  {group}: {against}")
