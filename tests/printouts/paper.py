"""Reading the sheets back."""

from pypdf import PdfReader


def pages(path):
    """The words on each page, without the spaces, which depend on where the lines break."""
    return [squeezed(page.extract_text()) for page in PdfReader(path).pages]


def squeezed(text):
    return "".join(text.replace("\N{ZERO WIDTH SPACE}", "").split())


class Printed:
    def __init__(self, campaign, **options):
        self.pages = pages(campaign.sheets("sheets.pdf", **options))

    def __contains__(self, text):
        return squeezed(text) in "".join(self.pages)


def charts(campaign):
    """The named charts of the game that is taking orders."""
    game = campaign.at()._game
    groups = game.system.printed_cards(game.state)
    return {chart.name: chart for group in groups for chart in group.charts if chart.name}


def crosses(chart):
    return {track.label: sum(box.crossed for box in track.boxes) for track in chart.tracks}


def captions(chart, label):
    return [box.caption for track in chart.tracks if track.label == label for box in track.boxes]
