"""The colours of the pictures."""

from rctai.pictures.canvas import Colour

PAPER, CARD, RULE = (244, 247, 250), (255, 255, 255), (222, 228, 235)
INK, FAINT_INK = (28, 37, 48), (104, 117, 133)
SKY, GRASS, SOIL = (190, 222, 245), (116, 174, 84), (140, 104, 72)
WATER, STONE, IRON = (78, 166, 222), (214, 208, 196), (58, 58, 64)
PATH, QUEUE, NEIGHBOUR = (196, 190, 180), (96, 120, 214), (140, 128, 156)
TREE, BUSH = (52, 118, 66), (92, 148, 70)
RIDER = (240, 200, 160)
LIFT, BRAKE, STATION = (240, 176, 32), (214, 56, 48), (52, 60, 72)

# Our own likenesses of the game's 32 paints, in its order.
_PAINTS = """
    2f3438 8b9498 f0f0ea 5d5596 a486cf 8a3fc0 2847b0 4f8fe0
    9fd4f0 1f7a78 5cc4c0 2f9a2c 4a7d50 6e9a3c 5fd43a 94a03c
    62702f ffe430 efbc2c b08a24 f88f28 c85f14 b98a62 9a6528
    6e4c38 dd8870 98303c b81c1c e83024 b42c6c f050a4 f8a8b0
"""
PAINTS: list[Colour] = [(r, g, b) for r, g, b in map(bytes.fromhex, _PAINTS.split())]


def paint(number: int) -> Colour:
    return PAINTS[number % len(PAINTS)]
