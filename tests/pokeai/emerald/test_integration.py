import json
from contextlib import nullcontext

import pytest

from pokeai.emerald import integration
from tests.pokeai.emerald.stand_in import Console


def test_the_variables_point_at_what_they_name_and_nothing_is_replaced(tmp_path, monkeypatch):
    console = Console()
    console.get_state = lambda: b"state"
    console.start_battle()
    console.send_out(1, slot=0, hp=7)
    console.stand(0, 0, (3, 4), facing=2)
    monkeypatch.setattr(integration, "read_rom", lambda _: b"rom")
    monkeypatch.setattr(integration, "Emulator", lambda _: nullcontext(console))
    folder = integration.write_integration(tmp_path)
    values = {
        name: int.from_bytes(console.read(v["address"], int(v["type"][2])), "little")
        & v.get("mask", -1)
        for name, v in json.loads((folder / "data.json").read_text())["info"].items()
    }
    expected = {"x": 10, "y": 11, "facing": 2, "foe_hp": 7, "ours_hp": 18, "foe_level": 12}
    expected |= {"party3_level": 5, "party3_hp": 18, "party3_max_hp": 20, "party4_level": 0}
    assert {name: values[name] for name in expected} == expected
    with pytest.raises(FileExistsError):
        integration.write_integration(tmp_path)
