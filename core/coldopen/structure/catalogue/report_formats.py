"""A catalogue report as Markdown tables, as CSV and as a bar chart."""

import csv
import io
import re

from coldopen.formats.svg import ACCENT, Drawing
from coldopen.structure.catalogue.report import Group, Report

_FORMULA_STARTS = ("=", "+", "-", "@")
_ROW, _LABEL, _BAR = 22, 320, 340
_LABEL_CHARACTERS = 44
_EACH_END = 10  # The chart shows the highest and the lowest, as the paper's tables do.


def summary(report: Report) -> str:
    parts = [f"English episodes: {report.episodes}."]
    if report.left_out:
        languages = ", ".join(f"{code} {count}" for code, count in report.left_out.items())
        parts.append(f"Left out: {sum(report.left_out.values())} ({languages}).")
    if report.correlation is not None:
        parts.append(f"Correlation of narrativity with the arc score: {report.correlation:.2f}.")
    return " ".join(parts)


def report_table(report: Report) -> str:
    lines = [summary(report)]
    for kind, groups in report.groups.items():
        if groups:
            lines += ["", f"| {kind.capitalize()} | Episodes | Narrativity | Arc score |"]
            lines.append("| --- | ---: | ---: | ---: |")
        for group in groups:
            name = re.sub(r"[\\|<>\[\]*_`&]", r"\\\g<0>", _one_line(group.name))
            lines.append(f"| {' | '.join([name, *_figures(group)])} |")
    return "\n".join(lines) + "\n"


def report_csv(report: Report) -> str:
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(["by", "name", "episodes", "narrativity", "arc_score"])
    for kind, groups in report.groups.items():
        for group in groups:
            # Names come from feeds, and a spreadsheet would run one that looks like a formula.
            name = _one_line(group.name)
            writer.writerow([kind, "'" * name.startswith(_FORMULA_STARTS) + name, *_figures(group)])
    writer.writerows(["left out", code, count, "", ""] for code, count in report.left_out.items())
    return file.getvalue()


def report_svg(report: Report) -> str:
    rows: list[Group | str] = []
    for kind, groups in report.groups.items():
        if len(groups) > 2 * _EACH_END:
            rows += [f"The highest by {kind}", *groups[:_EACH_END]]
            rows += [f"The lowest by {kind}", *groups[-_EACH_END:]]
        elif groups:
            rows += [f"By {kind}", *groups]
    drawing = Drawing(_LABEL + _BAR + 100, _ROW * (len(rows) + 3), "Narrativity by group.")
    drawing.text(8, _ROW, "Narrativity: the share of sentences that tell a story (episodes)")
    for number, row in enumerate(rows, 2):
        y = _ROW * number
        if isinstance(row, str):
            drawing.text(8, y, row, font_weight="600")
            continue
        name, length = _one_line(row.name), _BAR * row.narrativity
        label = name if len(name) <= _LABEL_CHARACTERS else name[: _LABEL_CHARACTERS - 1] + "…"
        drawing.text(_LABEL - 8, y, label, text_anchor="end")
        drawing.shape("rect", x=_LABEL, y=y - 12, width=length, height=15, fill=ACCENT)
        drawing.text(_LABEL + length + 6, y, f"{row.narrativity:.2f} ({row.episodes})")
    drawing.text(8, _ROW * (len(rows) + 2.5), summary(report), font_size=12)
    return str(drawing)


def _figures(group: Group) -> list[str]:
    arc = "" if group.arc_score is None else f"{group.arc_score:.1f}"
    return [str(group.episodes), f"{group.narrativity:.3f}", arc]


def _one_line(name: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in name).split())
