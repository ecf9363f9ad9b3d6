"""Studies over chosen documents, and moves on the desk."""

import csv
import json

STUDY_FILE = """
name = "reading"
labels = ["compliant", "non_compliant"]
positive = "non_compliant"
archive = {{ file = "archive.csv", document = "document", policy = "area" }}
policies = {{ liability = "policy.md" }}
sample = {{ strata = ["area"], per_cell = {size}, seed = 7, overlap = {overlap} }}
people = {{ experts = {experts}, leads = ["lead@example.com"] }}
"""
POLICY = """# Liability cap

A contract is **compliant** if it limits what either party can be made to pay.

- A cap may be a sum of money, or a multiple of the fees.
- A time limit on claims counts as a cap.
- Look in the schedules as well as the main terms.
"""


def write_study(folder, documents, *, experts=1):
    """A case for each document, given as {file name: bytes}. Every expert gets every case."""
    for name, data in documents.items():
        (folder / name).write_bytes(data)
    (folder / "policy.md").write_text(POLICY)
    with (folder / "archive.csv").open("w", newline="") as archive:
        csv.writer(archive).writerows([("id", "area", "document"), *((name, "liability", name) for name in documents)])
    emails = json.dumps([f"expert{number}@example.com" for number in range(1, experts + 1)])
    size = len(documents)
    (folder / "study.toml").write_text(STUDY_FILE.format(size=size, overlap=size if experts > 1 else 0, experts=emails))
    return folder / "study.toml"


def fill_in(page, label="Compliant", reason="Clause 1.", difficulty="Easy"):
    page.get_by_role("radio", name=label, exact=True).check()
    page.get_by_label("Reason").fill(reason)
    page.get_by_role("radio", name=difficulty, exact=True).check()


def save(page):
    page.get_by_role("button", name="Save and continue").click()


def wait_until_shown(page, layer, text):
    """Until a highlight of this layer is inside the reader's window, and begins with `text`."""
    page.wait_for_function(
        """([layer, text]) => [...CSS.highlights.get(layer) ?? []].some((highlighted) => {
            const range = new Range();
            range.setStart(highlighted.startContainer, highlighted.startOffset);
            range.setEnd(highlighted.endContainer, highlighted.endOffset);
            const box = range.getClientRects()[0];
            const frame = document.querySelector(".reader-scroller").getBoundingClientRect();
            const words = (phrase) => phrase.trim().split(/\\s+/).join(" ").toLowerCase();
            return box?.top >= frame.top && box.bottom <= frame.bottom && words(`${range}`).startsWith(words(text));
        })""",
        arg=[layer, text],
    )
