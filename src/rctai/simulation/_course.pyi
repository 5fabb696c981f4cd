from typing import final

@final
class Profiles: ...
