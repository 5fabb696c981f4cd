import json
import socket
import struct

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from rctai import Model
from rctai.cli import main
from rctai.openrct2.plugin import PROTOCOL
from rctai.openrct2.server import MAX_MESSAGE, Server, answer
from tests.rctai import made_parks as made
from tests.rctai.openrct2.in_game import running_server

RIDE = {
    "rideType": 52,
    "train": "rct2.ride.mft",
    "liftSpeed": 5,
    "start": {"x": 3200, "y": 1600, "z": 112, "direction": 1},
    "pieces": [[2, False, 0], [3, False, 0], [3, False, 0], [1, False, 0], [6, True, 0]],
    "entrances": [{"x": 3232, "y": 1600, "z": 112, "direction": 0}],
    "exits": [],
}


def request(wish="suggest", protocol=1, **changes):
    return json.dumps({"protocol": protocol, "wish": wish, "ride": RIDE | changes}).encode() + b"\n"


def exchange(port, message):
    with socket.create_connection(("127.0.0.1", port)) as client:
        client.sendall(message)
        return json.loads(client.makefile().readline())


def test_a_suggestion_goes_at_the_open_end_in_the_parks_coordinates():
    best = answer(request(), Model.default())["options"][0]
    (place,) = best["pieces"]
    assert best["label"].startswith("up25+chain")
    assert [place[name] for name in ("x", "y", "z", "direction")] == [3200, 1600 + 5 * 32, 120, 1]
    assert (place["trackType"], place["trackPlaceFlags"]) == (4, 1)


def test_endings_come_back_to_the_station_and_keep_clear_of_its_doors():
    options = answer(request("finish"), Model.default())["options"]
    assert len(options) > 1
    for option in options:
        places = [(piece["x"], piece["y"], piece["z"]) for piece in option["pieces"]]
        assert places[-1] == (3200, 1600 - 32, 112)
        assert (3232, 1600, 112) not in places


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (b"", "not JSON"),
        (b"\xff\xfe\0", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"GET / HTTP/1.1\r\n", "not JSON"),
        (b" " * (MAX_MESSAGE + 1), "at most"),
        (request(protocol=PROTOCOL + 1), "another version"),
        (request("demolish"), "not a request"),
        (request(rideType=23), "only for roller coasters"),
        (request(pieces=[]), "not a request"),
        (request(pieces=[[999, False, 0]]), "no piece number 999"),
        (request(pieces=[[0, False, 0]] * 5000), "at most 4096"),
        (request(start={"x": 10**30, "y": 0, "z": 0, "direction": 0}), "not a request"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_message_gets_its_cause(message, cause):
    assert cause in answer(message, Model.default())["error"]


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xyz"), inner),
    max_leaves=5,
)
pieces = st.lists(st.tuples(st.integers(0, 256), st.booleans(), st.integers(0, 31)), max_size=8)


@settings(max_examples=60)
@given(
    st.sampled_from(["suggest", "finish"]),
    st.dictionaries(st.sampled_from(list(RIDE)), anything | pieces, min_size=1, max_size=2),
)
def test_any_message_gets_options_or_an_error(wish, changes):
    wish = wish if "pieces" in changes else "suggest"  # finishing a sound track takes a while
    assert set(answer(request(wish, **changes), Model.default())) in ({"options"}, {"error"})


def described(park):
    return {
        "corner": [0, 0], "size": park.size, "cash": park.cash, "bans": list(park.bans),
        "researched": list(park.researched), "elements": park.elements.ravel().tolist(),
    }  # fmt: skip


def in_park(wish, park=None, **more):
    message = {"protocol": PROTOCOL, "wish": wish, "park": described(made.park()) | (park or {})}
    return answer(json.dumps(message | more).encode(), Model.default())


def test_suggestions_and_endings_keep_to_the_parks_land():
    """The station is on the level, and ends a tile before the hill."""
    start = {"x": 17 * 32, "y": 36 * 32, "z": 112, "direction": 2}
    ride = RIDE | {"start": start, "pieces": RIDE["pieces"][:4], "entrances": []}
    labels = [option["label"].split()[0] for option in in_park("suggest", ride=ride)["options"]]
    assert "flat_to_down25" not in labels
    assert labels[0].startswith("flat_to_up25")
    endings = in_park("finish", ride=ride)["options"]
    for piece in (piece for ending in endings for piece in ending["pieces"]):
        ground, _, water, ownership = made.surface_at(piece["x"] // 32, piece["y"] // 32)
        assert ownership
        assert piece["z"] // 8 >= max(ground, water) - 1
    assert len(endings) > 1


@pytest.mark.parametrize(
    "change",
    [
        {"elements": [0] * 9},
        {"elements": [60, 0, *[0] * 8]},
        {"elements": [0, 0, 0, 0, 9, 0, 0, 0, 0, 0]},
        {"elements": [0, 0, 0, 0, 0, 0, 0, 0, -32000, 0]},
        {"elements": [0.5] * 10},
        {"size": [0, 5]},
        {"cash": float("nan")},
    ],
    ids=str,
)
def test_a_park_that_makes_no_sense_is_refused(change):
    assert "error" in in_park("design", change, area=[5, 5, 9, 9], rideType=None, budget=None)


def test_there_is_no_batch_unless_the_server_was_given_one():
    assert "--batch" in in_park("batch")["error"]


def test_the_server_outlives_rude_clients(capsys):
    with running_server() as port, socket.create_connection(("127.0.0.1", port)):  # stays silent
        for message in (b"", request()[:30], request(), b"x" * 3 * MAX_MESSAGE):
            with socket.create_connection(("127.0.0.1", port)) as client:
                client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                client.send(message)
        assert "error" in exchange(port, b"garbage\n")
        assert len(exchange(port, request())["options"]) >= 5
    assert capsys.readouterr().err == ""


def test_it_listens_on_loopback_and_names_a_port_that_is_taken():
    with Server(port=0) as server:
        assert server.server_address[0] == "127.0.0.1"
        result = CliRunner().invoke(main, ["serve", "--port", str(server.port)])
    assert result.exit_code == 1
    assert f"cannot listen on port {server.port}" in result.stderr
