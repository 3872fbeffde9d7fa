from PySide6.QtCore import QObject


class Choices(QObject):
    """What is picked in Train, kept while its widgets are built anew."""

    count, unit, measure = 200, "iterations", "loss"
    suggested_for: object = None  # the text whose preset has set the count
    was_task = False
