"""What a preview says of the model that it is going to make."""

from html import escape

from lstmgui.equations.cell_file import title_of
from lstmgui.i18n import tr
from lstmgui.training.material import Material
from lstmgui.training.settings import Settings
from lstmgui.ui.corpora.plan import shrinking_note
from lstmgui.ui.run_labels import setting_text
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich


def settings_summary(asked: Settings, given: Settings, material: Material) -> str:
    sizes = (
        f"{rich.dimension(name)}&nbsp;=&nbsp;{getattr(given, name)}"
        for name in "NTEH"
        if given.has(name) and not material.decides(name)
    )
    optimizer = setting_text("optimizer", given)
    lines = [
        " &nbsp; ".join(sizes),
        " · ".join(
            (escape(title_of(given.cell_layer)), optimizer, tr("learning rate {rate}", rate=f"{given.lr:g}"))
        ),
    ]
    if given.has("attention"):
        switches = (name for name in ("reverse", "peeky", "attention") if getattr(given, name))
        lines.insert(
            0, " · ".join([tr("Encoder and decoder"), *(setting_text(name, given) for name in switches)])
        )
    if material.series:
        changes = material.series.predicts == "change"
        lines.insert(
            0,
            tr("It predicts the change from each value to the next.")
            if changes
            else tr("It predicts each next value itself."),
        )
    if note := shrinking_note(asked, given, material.lines):
        lines.append(rich.coloured(escape(note), colours().backward))
    return "".join(f"<p style='margin: 2px 0'>{line}</p>" for line in lines)
