"""Adding the scene on show to a lesson's file."""
