"""The way from dice in the tray, or typed numbers, to the one `Throw` that the engine gets."""
