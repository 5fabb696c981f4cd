"""Pictures of designs. `pages` is the way in; the other modules draw its parts."""
