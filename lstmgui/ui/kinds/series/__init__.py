"""How a series and its forecasts are shown."""
