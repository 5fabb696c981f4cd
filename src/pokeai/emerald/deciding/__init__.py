"""What the team should do next: functions from a `World` to steps, which press no button."""
