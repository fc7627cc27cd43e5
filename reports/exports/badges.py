"""An SVG badge for each target, and one for the run."""

from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from ...harness.stored_run import StoredRun, is_news
from ...harness.text import printable
from ..lines import count
from ..public import slug

OVERALL = "badges/tiebreak.svg"
_RED, _AMBER, _GREEN, _GREY = "#b3261e", "#8a5a00", "#1a7340", "#6b7280"
_LETTER, _MARGIN, _LONGEST = 6.6, 6, 40


def badge_path(name: str) -> str:
    return f"badges/targets/{slug(name)}.svg"


def badges(run: StoredRun) -> dict[str, str]:
    refused, whole = run.refused, run.record["complete"]
    files = {OVERALL: _svg("tiebreak", *_status(run.findings, refused, whole and not run.problems))}
    for target in run.targets:
        name = target["name"]
        own = (
            [each for each in some if each["target"] == name] for some in (run.findings, refused)
        )
        judged = whole and target["checks"] > 0 and not target["unreduced"]
        files[badge_path(name)] = _svg(name, *_status(next(own), next(own), judged))
    return files


def _status(findings: list[Any], refused: list[Any], whole: bool) -> tuple[str, str]:
    if news := [finding for finding in findings if is_news(finding)]:
        return count(len(news), "new finding" if news[0].get("status") else "finding"), _RED
    if refused:
        return f"{count(len(refused), 'call')} now refused", _RED
    if findings:
        return count(len(findings), "known finding"), _AMBER
    return ("no findings", _GREEN) if whole else ("not fully tested", _GREY)


def _svg(label: str, message: str, colour: str) -> str:
    parts = [(printable(label)[:_LONGEST], "#30363d"), (message, colour)]
    widths = [round(len(text) * _LETTER) + 2 * _MARGIN for text, _ in parts]
    size = {"width": str(sum(widths)), "height": "20"}
    font = {"font-family": "Verdana,DejaVu Sans,sans-serif", "font-size": "11"}
    svg = Element("svg", size | font, xmlns="http://www.w3.org/2000/svg", role="img")
    SubElement(svg, "title").text = f"{parts[0][0]}: {message}"
    for (text, fill), width, left in zip(parts, widths, (0, widths[0])):
        SubElement(svg, "rect", x=str(left), width=str(width), height="20", fill=fill)
        place = {"x": str(left + _MARGIN), "y": "14", "textLength": str(width - 2 * _MARGIN)}
        SubElement(svg, "text", place, fill="#fff", lengthAdjust="spacingAndGlyphs").text = text
    return tostring(svg, "unicode") + "\n"
