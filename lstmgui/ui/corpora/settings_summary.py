"""What a preview says of the model that it is going to make."""

from html import escape

from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.equations.cell_file import title_of
from lstmgui.i18n import tr
from lstmgui.ui.corpora.plan import shrinking_note
from lstmgui.ui.kind_views import views_for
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
    if about := views_for(material.kind).model_note(material, given):
        lines.insert(0, about)
    if note := shrinking_note(asked, given, material):
        lines.append(rich.coloured(escape(note), colours().backward))
    return "".join(f"<p style='margin: 2px 0'>{line}</p>" for line in lines)
