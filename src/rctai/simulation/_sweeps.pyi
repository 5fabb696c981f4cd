from typing import final

@final
class Sweeps: ...
