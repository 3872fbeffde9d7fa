"""The shapes that are measured, and the form of the results."""

SGD = {"optimizer": "sgd", "lr": 0.1, "clip": 0.25, "init": "book"}
ADAM = {"optimizer": "adam", "lr": 0.01, "clip": 5.0}
SMALL = {"N": 10, "T": 5, "E": 100, "H": 100}
CHAR = {"N": 32, "T": 50, "E": 32, "H": 128}
PTB = {"N": 20, "T": 35, "E": 100, "H": 100}


def print_table(rows):
    for cells in (rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)):
        print("|", " | ".join(cells), "|")
