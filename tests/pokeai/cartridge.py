"""A tiny cartridge of our own. Once a frame it notes the buttons, and paints the screen by them."""

import struct

BUTTONS = 0x02000000  # u16: those held on the latest frame
FRAMES = 0x02000004  # u32: counts up
DIGEST = 0x03000000  # u32: digest * 33 + buttons, so it depends on every press so far

_PROGRAM = [
    0xE3A00301,  # mov r0, #0x04000000     registers
    0xE3A01402,  # mov r1, #0x02000000     EWRAM
    0xE3A02403,  # mov r2, #0x03000000     IWRAM
    0xE3A03405,  # mov r3, #0x05000000     palette
    0xE2804C01,  # add r4, r0, #0x100
    0xE3A05000,  # mov r5, #0
    0xE1C050B0,  # strh r5, [r0]           switch the display on
    0xE1D050B6,  # top: ldrh r5, [r0, #6]  wait for line 0
    0xE3550000,  # cmp r5, #0
    0x1AFFFFFC,  # bne top
    0xE1D453B0,  # ldrh r5, [r4, #0x30]    a held key reads as zero
    0xE2255FFF,  # eor r5, r5, #0x3FC
    0xE2255003,  # eor r5, r5, #3
    0xE1C150B0,  # strh r5, [r1]
    0xE1C350B0,  # strh r5, [r3]           the backdrop's colour
    0xE5916004,  # ldr r6, [r1, #4]
    0xE2866001,  # add r6, r6, #1
    0xE5816004,  # str r6, [r1, #4]
    0xE5926000,  # ldr r6, [r2]
    0xE0866286,  # add r6, r6, r6, lsl #5
    0xE0866005,  # add r6, r6, r5
    0xE5826000,  # str r6, [r2]
    0xE1D050B6,  # rest: ldrh r5, [r0, #6] wait for line 0 to end
    0xE3550000,  # cmp r5, #0
    0x0AFFFFFC,  # beq rest
    0xEAFFFFEC,  # b top
]


def cartridge(code=b"BPEE"):
    """mGBA fits the hardware by the game's code: Emerald's brings 128 KB of flash and a clock."""
    header = bytearray(0xC0)
    header[:4] = struct.pack("<I", 0xEA00002E)  # b past the header
    header[0xA0:0xB3] = b"POKEAI TESTS" + code + b"00\x96"
    return (bytes(header) + struct.pack(f"<{len(_PROGRAM)}I", *_PROGRAM)).ljust(1 << 19, b"\0")
