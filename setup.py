"""Builds each core under ext/ as the module of the same path: ext/a/b/_c.pyx is a.b._c.

Two switches help when working on the cores: CORES is a glob of file names that picks which to build
("_beam"), and CHECKED=1 turns on bounds checks and AddressSanitizer.
"""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("CHECKED") == "1"
BUILD = "build/checked" if CHECKED else "build/fast"
SANITIZER = ["-fsanitize=address"] if CHECKED else []
OPTIMISE = ["-O1", "-g"] if CHECKED else ["-O3", "-g0", "-fno-math-errno"]

extensions = [
    Extension(
        ".".join(source.with_suffix("").parts[1:]),
        [source.as_posix()],
        include_dirs=["ext"],
        extra_compile_args=OPTIMISE + SANITIZER,
        extra_link_args=SANITIZER,
    )
    for source in sorted(Path("ext").rglob(os.environ.get("CORES", "*") + ".pyx"))
]

setup(
    ext_modules=cythonize(
        extensions,
        include_path=["ext"],
        build_dir=BUILD,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
            "autotestdict": False,
        },
    ),
    options={"build": {"build_base": BUILD}, "build_ext": {"parallel": os.cpu_count()}},
)
