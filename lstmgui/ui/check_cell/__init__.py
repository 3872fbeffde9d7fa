"""Check my cell: a learner's own class beside the textbook's."""
