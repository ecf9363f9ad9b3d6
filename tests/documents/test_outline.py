from documents.outline import find_outline
from tests.documents.files import extract
from tests.support.shared import shared

CONTRACT = """SUPPLY AGREEMENT

1. Definitions ........ 2
Schedule 1 Prices
Schedule 2 Sites

The parties agree as follows, subject to
Schedule 2 and to the terms in
Section 4 of the order form.

1. Definitions
Words have their usual meanings in this agreement.
1.1 Term. This agreement lasts for one year from the date on which it is signed.
1.2 The supplier shall deliver the goods to the address that the buyer names, and
30 Days Later they are paid for.

ARTICLE II
Limits of Liability
NEITHER PARTY IS LIABLE FOR ANY INDIRECT LOSS, WHETHER OR NOT IT WAS TOLD OF THE
RISK OF SUCH LOSS

Schedule 1 Prices
The prices are those on the list that is current at the time.
Schedule 1 Prices
The list may change once in each year that the agreement runs.

Schedule 2 Sites
The sites are all those that the buyer owns.
"""


def test_headings_are_told_from_contents_references_and_running_headers():
    outline = find_outline(CONTRACT)
    assert [(heading.title, heading.level, heading.attachment) for heading in outline] == [
        ("SUPPLY AGREEMENT", 1, False),
        ("1. Definitions", 1, False),
        ("1.1 Term", 2, False),
        ("ARTICLE II Limits of Liability", 1, False),
        ("Schedule 1 Prices", 1, True),
        ("Schedule 2 Sites", 1, True),
    ]
    assert outline[-1].start == CONTRACT.rindex("Schedule 2")


def test_the_parts_of_an_annex_are_attachments_too():
    titles = ["Annex I(A) List of Parties", "Annex I(B) Transfers", "Schedule 2(1) Fees"]
    outline = find_outline("".join(f"{title}\nAll of them are named in the order form.\n" for title in titles))
    assert [heading.title for heading in outline if heading.attachment] == titles


def test_every_exhibit_of_a_long_contract_is_listed_once():
    file = shared("data/documents/azul-maintenance-agreement.pdf")
    outline = extract(file.name, file.read_bytes()).outline
    exhibits = [heading.title.split()[1] for heading in outline if heading.title.startswith("EXHIBIT")]
    assert exhibits == [str(number) for number in range(1, 19)]
