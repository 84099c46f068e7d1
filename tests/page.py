"""Reading a report, or a case file."""

import subprocess
from html.parser import HTMLParser


def pdf_pages(path):
    """As poppler, which comes with QGIS, lays them out."""
    done = subprocess.run(["pdftotext", "-layout", "-enc", "UTF-8", path, "-"], capture_output=True, check=True)
    return done.stdout.decode().split("\f")[:-1]


def pdf_text(path):
    return " ".join(" ".join(pdf_pages(path)).split())


class Page(HTMLParser):
    """A report as a browser would take it apart."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.rows, self.texts, self.commands = [], [], [], []
        self.feed(path.read_text("utf-8"))
        self.text = " ".join(" ".join(self.texts).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self.rows += [[]] * (tag == "tr")

    def handle_data(self, data):
        self.texts.append(data)
        if data.strip() and self.lasttag == "pre":
            self.commands.append(data)
        if data.strip() and self.lasttag in ("td", "i", "a") and self.rows:
            self.rows[-1].append(data.strip())

    def count(self, wanted):
        return sum(tag == wanted for tag, _ in self.tags)
