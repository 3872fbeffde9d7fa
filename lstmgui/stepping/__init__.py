"""One recorded iteration, a cursor over it, and the questions that can be asked of it."""
