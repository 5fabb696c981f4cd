"""Showing a run as it is played: in a window, or in a video."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pokeai.console.emulator import FRAMES_PER_SECOND, Emulator
from pokeai.errors import PokeaiError
from pokeai.files import StrPath, refuse_to_replace

_PICTURES_PER_SECOND = 30
_HEADLESS_PERIOD = 16  # frames per picture when only screenshots are wanted
_ZOOM = 3

_Show = Callable[[NDArray[np.uint8]], object]
_Panel = Callable[[], NDArray[np.uint8]]


@dataclass
class Screens:
    """Opens what was asked for on entry; `follow` then shows an emulator's frames there."""

    watch: bool = False
    video: StrPath | None = None
    speed: float = 1.0

    def __enter__(self) -> Self:
        if not 0.1 <= self.speed <= 1000:
            raise PokeaiError(f"speed must be from 0.1 to 1000, not {self.speed}")
        rate = self.speed * FRAMES_PER_SECOND / self.period
        self._shows: list[_Show] = []
        with ExitStack() as stack:
            if self.watch:
                self._shows.append(stack.enter_context(_window(rate)))
            if self.video:
                self._shows.append(stack.enter_context(_film(Path(self.video), rate)))
            self._opened = stack.pop_all()
        return self

    def __exit__(self, *error: Any) -> None:
        self._opened.__exit__(*error)

    @property
    def period(self) -> int:
        """How many frames make one picture: the emulator's `draw_every`."""
        if not (self.watch or self.video):
            return _HEADLESS_PERIOD
        return max(1, round(self.speed * FRAMES_PER_SECOND / _PICTURES_PER_SECOND))

    def follow(self, emulator: Emulator, beside: _Panel | None = None) -> None:
        """`beside` draws a second picture of the screen's size, to go on its right."""

        def show_all() -> None:
            picture = np.hstack([emulator.screen(), beside()]) if beside else emulator.screen()
            for show in self._shows:
                show(picture)

        if self._shows:
            emulator.every(self.period, show_all)


@contextmanager
def _window(rate: float) -> Iterator[_Show]:
    try:
        from stable_retro.rendering import SimpleImageViewer

        viewer = SimpleImageViewer(maxwidth=240 * _ZOOM)
        viewer.imshow(np.zeros((160 * _ZOOM, 240 * _ZOOM, 3), np.uint8))
    except Exception as error:  # pyglet's errors have no base class, and need a display to import
        raise PokeaiError(
            "cannot open a window: watching needs a display, OpenGL and GLU; try --video"
        ) from error
    viewer.window.set_caption("pokeai")
    due = time.monotonic()

    def show(picture: NDArray[np.uint8]) -> None:
        nonlocal due
        if not viewer.isopen:
            raise KeyboardInterrupt  # closing the window stops the run as Ctrl-C does
        if (width := picture.shape[1] * _ZOOM) > viewer.maxwidth:
            viewer.maxwidth = width
            viewer.window.set_size(width, len(picture) * _ZOOM)
        viewer.imshow(picture)
        due = max(due + 1 / rate, time.monotonic())
        time.sleep(max(0, due - time.monotonic()))

    try:
        yield show
    finally:
        viewer.close()


@contextmanager
def _film(path: Path, rate: float) -> Iterator[_Show]:
    try:
        import imageio_ffmpeg
    except ModuleNotFoundError as error:
        raise PokeaiError("video needs ffmpeg: pip install 'classic-game-ai[video]'") from error
    if path.suffix.lower() != ".mp4":
        raise PokeaiError(f"the video's name must end in .mp4, unlike {path}")
    refuse_to_replace(path)
    program = [imageio_ffmpeg.get_ffmpeg_exe(), "-loglevel", "fatal", "-y"]
    options = [
        *("-f", "rawvideo", "-pixel_format", "rgb24"),
        *("-framerate", str(rate), "-i", "-"),
        *("-vf", "scale=iw*2:ih*2:flags=neighbor", "-pix_fmt", "yuv420p", "-preset", "veryfast"),
        *("-movflags", "frag_keyframe+empty_moov"),  # playable even if the run is killed
        str(path.absolute()),
    ]
    failure = OSError(f"ffmpeg could not write {path}: is the disk full?")
    ffmpeg: subprocess.Popen[bytes] | None = None

    def show(picture: NDArray[np.uint8]) -> None:
        nonlocal ffmpeg
        if not ffmpeg:  # not before the first frame, so that a refused run leaves no file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
            command = [*program, "-video_size", f"{picture.shape[1]}x{len(picture)}", *options]
            # In a group of its own, so that Ctrl-C stops the run and the run closes the video.
            ffmpeg = subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0)
        assert ffmpeg.stdin
        try:
            ffmpeg.stdin.write(picture.tobytes())
        except BrokenPipeError:
            raise failure from None

    try:
        yield show
    finally:
        if ffmpeg:
            ffmpeg.communicate()
    if ffmpeg and ffmpeg.returncode:
        raise failure
