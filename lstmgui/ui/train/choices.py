from PySide6.QtCore import QObject


class Choices(QObject):
    """What is picked in Train, kept while its widgets are built anew."""

    count = 200
    unit = "iterations"
    measure = "loss"
    suggested_for: object = None  # the text whose preset has set the count
    most_telling = "loss"  # of the metrics of the data that was last on show
