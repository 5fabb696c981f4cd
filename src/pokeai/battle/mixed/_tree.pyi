ROOT_FLOOR: float
