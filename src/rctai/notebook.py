"""How a design shows itself in Jupyter. The package sets this, since pictures lie above designs."""

from collections.abc import Callable
from typing import Any

png_of: Callable[[Any], bytes | None]
