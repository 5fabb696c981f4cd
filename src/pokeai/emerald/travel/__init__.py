"""Getting about Hoenn: the ground, the routes over it, and walking them."""
