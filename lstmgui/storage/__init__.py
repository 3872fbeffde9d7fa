"""Files: models, autosaves, imports and exports."""
