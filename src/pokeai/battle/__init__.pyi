from . import dex as dex
