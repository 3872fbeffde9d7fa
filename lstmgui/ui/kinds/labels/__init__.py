"""How labelled texts and recordings are shown."""
