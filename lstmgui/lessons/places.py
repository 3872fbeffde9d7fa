"""The widgets that a lesson may point at or press, by object name, and where in the window each is."""

WORKSPACES = ("data", "step", "train", "generate", "neurons", "compare", "cell")
# For each tool tab of the Step workspace, what is on it.
TOOLS = {
    "plots": ("step.loss", "step.gradient", "step.maps"),
    "gates": ("step.gates",),
    "sums": ("step.sums.dh", "step.sums.dc", "step.sums.weights", "step.sums.embedding"),
    "loop": ("step.loop", "step.loop.cell", "step.loop.totals"),
    "flow": (
        "step.flow.decay",
        "step.flow.gain",
        "step.flow.map",
        "step.flow.source",
        "step.flow.question",
        "step.flow.answers",
    ),
    "inspector": ("step.inspector.figure", "step.inspector.origin"),
    "check": ("step.check", "step.check.run", "step.nudge", "step.nudge.run"),
    "what_if": ("step.what_if", "step.what_if.loss", "step.what_if.gradient"),
}
_PARTS = {
    "toolbar": "step play size train status lessons",
    "setting": "cell N T E H optimizer lr clip shapes",
    "data": "next row positions text xs ts vocabulary series stretch rows",
    "step": "network cell attention weights operation operation.picture tools row unit scrubber details "
    "input stage.forward stage.loss stage.backward stage.clip stage.update",
    "train": "toggle loss norms samples gates attention forecast close_up",
    "generate": "prompt temperature top_k top_p go another one passage next "
    "question asking attention steps tree forecast errors horizon",
    "neurons": "text ranking saturation dependence neighbours series trace",
    "cell": "parts parts.weights parts.states forward forward.lines backward backward.lines backward.coach "
    "backward.derive start use",
    "compare": "runs train loss accuracy distance samples",
}
PLACES = (
    "workspaces",
    "sidebar",
    *(f"{area}.{part}" for area, parts in _PARTS.items() for part in parts.split()),
    *(name for names in TOOLS.values() for name in names),
)
_OUTSIDE_PANELS = (
    "step.tools",
    "step.input",
    "step.row",
    "step.unit",
    "step.scrubber",
    "step.details",
    "step.stage.",
    "compare.train",
    "cell.start",
    "cell.use",
)
# None of these can save, discard or open anything.
BUTTONS = ("data.next", "step.check.run", "step.nudge.run", "generate.go", "generate.another", "generate.one")


def view_of(place: str) -> dict[str, str]:
    """The workspace and tool tab that must be open for a widget to be seen."""
    area = place.partition(".")[0]
    view = {"workspace": area} if area in WORKSPACES else {}
    tool = next((tool for tool, names in TOOLS.items() if place in names), None)
    return view | {"tool": tool} if tool else view


def is_panel(place: str) -> bool:
    """Or a part of one: can it be enlarged?"""
    return "workspace" in view_of(place) and not place.startswith(_OUTSIDE_PANELS)


def stays_in_view(place: str, enlarged: str) -> bool:
    return place == enlarged or place.startswith(("toolbar.", f"{enlarged}."))


def is_beside_cell(place: str) -> bool:
    """Is it in Step's middle row, which gives way to a tool where there is no room for both?"""
    return place in (
        "step.cell",
        "step.attention",
        "step.weights",
        "step.operation",
        "step.operation.picture",
    )


def in_sidebar(place: str) -> bool:
    return place.partition(".")[0] in ("sidebar", "setting")
