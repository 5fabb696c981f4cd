"""Has the plugin build rides in a park in the real game, through a real server."""

from contextlib import closing, contextmanager
from pathlib import Path
from threading import Thread

from rctai.openrct2 import game
from rctai.openrct2.plugin import MAX_AREA, SCRIPTS, assemble
from rctai.openrct2.server import Server

PLUGIN = [SCRIPTS / f"{name}.js" for name in ("surveyor", "advisor", "contractor")]
RIG = [SCRIPTS / "headless.js", SCRIPTS / "testing.js"]
CHEATS = [
    "sandboxMode", "disableClearanceChecks", "disableSupportLimits", "ignoreResearchStatus",
    "allowTrackPlaceInvalidHeights", "disableTrainLengthLimit", "fastLiftHill",
    "enableChainLiftOnAllTrack", "ignoreRideIntensity", "showAllOperatingModes",
]  # fmt: skip


@contextmanager
def running_server(batch=None):
    with Server(port=0, batch=batch) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server.port
        finally:
            server.shutdown()


@contextmanager
def building_in(park_file, batch=None, picks=(0,), **settings):
    """The reports of client.js, which says what the settings mean."""
    scripts = [*RIG, *PLUGIN, Path(__file__).with_name("client.js")]
    settings |= {"picks": list(picks), "cheats": CHEATS, "laps": 1, "guestMass": 0}
    with running_server(batch) as port:
        plugin = assemble(*scripts, port=port, maxSide=MAX_AREA, **settings)
        with closing(game.play(game.find_game(), plugin, Path(park_file))) as reports:
            yield reports
