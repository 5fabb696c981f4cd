"""The report in a browser, against the run's summary.json."""

import json

import pytest

from pokeai.emerald.cartridge.places import Place
from pokeai.runs.record import REPORT, Event, JobRecord, Journal, Milestone, Run, game_time
from pokeai.runs.report import write_report
from tests.browser import chromium, resize
from tests.pokeai.emerald.stand_in import Rom

PATH = 0x3000
STANDING = "Mudkip (level 14, 30/40 HP) against Geodude (level 12, 31/31 HP, Oran Berry)"
CHOICE = "Water Gun (Water Gun +80.0, Tackle +2.5)"
EVENTS = [
    ("goal", "beat Roxanne"),
    ("message", "LEADER ROXANNE sent out GEODUDE!"),
    ("turn", STANDING),
    ("choice", CHOICE),
    ("message", "Foe GEODUDE used DEFENSE CURL!"),
    ("hit", "Mudkip's Water Gun on Geodude: 40, predicted 36 to 44"),
    ("battle", "Roxanne: won"),
    ("battle", "wild Zigzagoon, level 3: ran"),
    ("goal", "find the thief"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    rom, folder = Rom(), tmp_path_factory.mktemp("run")
    rom.add_map(Place.LITTLEROOT_TOWN, [[PATH] * 120] * 4, links=[(2, 0, Place.ROUTE101)])
    rom.add_map(Place.ROUTE101, [[PATH] * 20] * 4)
    run = Run(folder, "knuckle-badge", 7, "mudkip", "maps", "interrupted", frames=47_000)
    run.reached, run.place = "pokedex", "Route 116"
    run.milestones = [Milestone("starter", 9_000, 3), Milestone("pokedex", 24_000, 8)]
    run.team = [{"species": "MUDKIP", "level": 14, "moves": ["WATER GUN", "MUD-SLAP", "TACKLE"]}]
    run.time_spent = {"on foot": 11_750, "dialogue, scenes and doors": 35_250}
    run.jobs = [JobRecord("catch Seviper", "refused", "Route 114 needs Rock Smash")]
    events = [Event(100 * i, *event) for i, event in enumerate(EVENTS)]
    trail = {Place.LITTLEROOT_TOWN: {(0, 1): 0}, Place.ROUTE101: {(0, 2): 600}}
    write_report(Journal(run, events, trail), bytes(rom))
    (folder / "summary.json").write_bytes(run._to_json())
    return folder


@pytest.fixture(scope="module", params=[1280, 320])
def page(request, folder):
    with chromium() as browser:
        resize(browser, request.param, 800, is_phone=request.param < 500)
        browser.get((folder / REPORT).as_uri())
        yield browser
        assert (
            browser.execute_script("return document.documentElement.scrollWidth") <= request.param
        )


def texts(page, selector):
    return [node.text for node in page.find_elements("css selector", selector)]


def test_the_page_says_what_the_summary_says(page, folder):
    summary = json.loads((folder / "summary.json").read_text())
    times = [str(game_time(milestone["frames"])) for milestone in summary["milestones"]]
    [headline] = texts(page, "#headline")
    assert f"Reached {summary['reached']} in {times[-1]}." in headline
    assert f"took {summary['game_time']} of game time" in headline
    assert [text.split()[1].rstrip(",") for text in texts(page, "#milestones figure")[:-1]] == times
    assert texts(page, "#team td") == ["Mudkip", "14", "Water Gun, Mud-Slap, Tackle"]
    assert texts(page, "#time td")[::3] == list(summary["time_spent"])[::-1]
    assert texts(page, "#time td")[2::3] == ["75%", "25%"]
    assert texts(page, "#jobs td")[1] == f"refused: {summary['jobs'][0]['text']}"
    stopped = f"Stopped in {summary['place']}, on the goal “find the thief”: interrupted"
    assert texts(page, "p.fault") == [stopped]


def test_a_battle_opens_and_reads_turn_by_turn(page):
    titles = page.find_elements("css selector", ".battle summary")
    assert [title.text[8:] for title in titles] == ["Roxanne: won", "wild Zigzagoon, level 3: ran"]
    titles[0].click()
    opening, turn = texts(page, ".battle li")
    assert opening == "LEADER ROXANNE sent out GEODUDE!"
    assert turn.splitlines() == [STANDING, CHOICE, f"{EVENTS[4][1]} [{EVENTS[5][1]}]"]


def test_the_map_has_names_ends_and_a_key_and_tables_have_headers(page):
    script = (
        "return [...document.querySelectorAll('.route text, .route title')].map(n => n.textContent)"
    )
    assert page.execute_script(script) == ["Littleroot", "Route 101", "Start", "End"]
    assert {"grass", "water", "door"} <= {text.strip() for text in texts(page, ".key span")}
    assert len(texts(page, "tr:first-child th:first-child")) == len(texts(page, "table"))
