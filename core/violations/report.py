"""Violations in a report. Only a confirmed one puts a ship's name in it."""

from collections import defaultdict
from collections.abc import Iterator

from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ..base.outcome import Table
from ..base.palette import INK
from ..base.words import say
from ..drawing.maps import ZONE_STYLE, draw_shapes
from ..drawing.sheet import MapSheet, Page, Section
from ..geo.dateline import near
from ..zones.kinds import KINDS
from .review.result import Review
from .review.tally import STATES, EventRow
from .sheet import case_picture, facts, fixes_table, ship_words


class ViolationsSection(Section):
    kinds = KINDS

    def read(self) -> None:
        self.review = review = Review.open(self.path)
        self.zones = {zone["name"]: zone for zone in self.rows("zones") if not zone["berth"]}
        confirmed = (row for row in review.events if row["verdict"] == "confirmed")
        self.cases = {f"V{number}": row for number, row in enumerate(confirmed, 1)}
        self.shapes = [zone["shape"] for zone in self.zones.values()]
        self.headline = {"Confirmed violations": len(self.cases)}
        counts = {state: review.n_in(state) for state in STATES}
        self.summary = [
            say("Confirmed violations, each with a sheet: {confirmed:,}. Not yet reviewed: {open:,}.", **counts)
        ]
        if changed := sum(row["changed"] for row in review.events):
            self.summary.append(say("Changed since review, and so without a verdict: {n:,}.", n=changed))

    def draw(self, sheet: MapSheet, alone: bool) -> None:
        draw_shapes(sheet.axes, sheet.window, self.shapes, **ZONE_STYLE)
        for label, case in self.cases.items():
            place, colour = (near(case["lon"], sheet.window.middle), case["lat"]), KINDS[case["kind"]].marker[0]
            sheet.axes.plot(
                *place, "^", color=colour, markeredgecolor="white", markeredgewidth=0.6, markersize=7, zorder=9
            )
            sheet.label(label, [place], colour)
        sheet.key += [Line2D([], [], color=INK, marker="^", linestyle="", label="Confirmed violation (V)")] * bool(
            self.cases
        )
        sheet.key.append(Patch(label="Zone", **ZONE_STYLE))

    def ship(self, case: EventRow) -> str:
        return ship_words(case["name"], case["mmsi"])

    def states(self) -> Table:
        counts = self.review.states()
        rows = [[kind.words, *(counts[kind.key, one] for one in STATES)] for kind in self.review.kinds]
        return {"title": "State of the review", "columns": ["Kind", *STATES.values()], "rows": rows}

    def repeat_offenders(self) -> Table:
        by_ship = defaultdict(list)
        for label, case in self.cases.items():
            by_ship[self.ship(case)].append(label)
        ships = sorted(by_ship.items(), key=lambda item: -len(item[1]))
        rows = [[ship, len(labels), ", ".join(labels)] for ship, labels in ships if len(labels) > 1]
        return {
            "title": "Ships with several confirmed violations",
            "columns": ["Ship", "Count", "Sheets"],
            "rows": rows,
        }

    def sheets(self, page: Page) -> Iterator[tuple[str, EventRow, dict[str, str], str, Table]]:
        """Drawn one at a time as the page is written, so that their number does not add to memory."""
        for done, (label, case) in enumerate(self.cases.items()):
            page.progress(done / len(self.cases), say("Drawing confirmed violations"))
            ships = self.review.evidence(case["event_id"])
            drawn = case_picture(case, ships, self.zones[case["zone"]]["shape"], page.chart)
            yield label, case, facts(case), drawn, fixes_table(case, ships[0])


section = ViolationsSection
