"""The demo's archive: invented contracts, and an invented system's verdicts on them. It is the same every time."""

import csv
import random
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

WORDING = tomllib.loads(Path(__file__).with_name("clauses.toml").read_text(encoding="utf-8"))
AREAS = WORDING["areas"]

COMPLIANT, NON_COMPLIANT = "compliant", "non_compliant"
COMPLIANT_SHARE = 0.76
# How often each verdict is wrong, and how often the deciding clause can be read both ways.
ERROR_RATES = {COMPLIANT: 0.14, NON_COMPLIANT: 0.2}
UNCLEAR_SHARE = 0.08
FIRST_DAY, DAYS = date(2025, 1, 1), 181
SYNTHETIC = "*Synthetic: written for the blindgold demo. It binds nobody, and is not legal advice.*"


@dataclass(frozen=True)
class Contract:
    id: str
    area: str
    decided_at: date
    verdict: str
    confidence: float
    truth: str
    unclear: bool
    # The policy's rule on which the case turns, and the contract's clause about it.
    rule: dict[str, Any]
    clause: str


def opposite(label: str) -> str:
    return NON_COMPLIANT if label == COMPLIANT else COMPLIANT


def contracts() -> Iterator[Contract]:
    chance = random.Random(7)
    decisions = [
        (area, COMPLIANT if number < round(about["decisions"] * COMPLIANT_SHARE) else NON_COMPLIANT)
        for area, about in AREAS.items()
        for number in range(about["decisions"])
    ]
    chance.shuffle(decisions)
    for number, (area, verdict) in enumerate(decisions):
        wrong, unclear = chance.random() < ERROR_RATES[verdict], chance.random() < UNCLEAR_SHARE
        truth = opposite(verdict) if wrong else verdict
        rule = chance.choice(AREAS[area]["rules"])
        yield Contract(
            id=f"SYN-{number + 1:04}",
            area=area,
            decided_at=FIRST_DAY + timedelta(days=number * DAYS // len(decisions)),
            verdict=verdict,
            confidence=confidence(chance, right=not wrong),
            truth=truth,
            unclear=unclear,
            rule=rule,
            clause=rule["unclear"] if unclear else chance.choice(rule["meets" if truth == COMPLIANT else "breaks"]),
        )


def confidence(chance: random.Random, *, right: bool) -> float:
    return round(chance.triangular(0.5, 1, 0.97 if right else 0.7), 2)


def document(contract: Contract) -> str:
    """It names no id or date, which would lead an expert back to the archive."""
    chance = random.Random(contract.id)
    supplier = f"{chance.choice(WORDING['suppliers'])} {chance.choice(WORDING['trades'])} Example Ltd"
    general = [(heading, chance.choice(wordings)) for heading, wordings in WORDING["general"].items()]
    areas = {contract.area, *chance.sample(list(AREAS), chance.randint(1, 3))}
    particular = [
        (rule["heading"], contract.clause if rule is contract.rule else chance.choice(rule["meets"]))
        for area in AREAS
        if area in areas
        for rule in AREAS[area]["rules"]
    ]
    clauses = enumerate([general[0], *particular, *general[1:]], 1)
    opening = f"This agreement is between **{supplier}** (the Supplier) and **Example Holdings plc** (the Customer)."
    body = (f"## {number}. {heading}\n\n{text}" for number, (heading, text) in clauses)
    return "\n\n".join(["# Services agreement", SYNTHETIC, opening, *body]) + "\n"


def policy(area: str) -> str:
    rules = "\n".join(f"{n}. **{rule['heading']}.** {rule['rule']}" for n, rule in enumerate(AREAS[area]["rules"], 1))
    scope = "A contract is compliant only if it meets every rule below. Its other clauses do not count here."
    return f"# {area.replace('_', ' ').capitalize()} policy\n\n{scope}\n\n{rules}\n\n{SYNTHETIC}\n"


def write_archive(folder: Path, archive: list[Contract]) -> None:
    (folder / "policies").mkdir(parents=True, exist_ok=True)
    for area in AREAS:
        (folder / "policies" / f"{area}.md").write_text(policy(area), encoding="utf-8")
    with (
        (folder / "archive.csv").open("w", newline="", encoding="utf-8") as file,
        ZipFile(folder / "documents.zip", "w", ZIP_DEFLATED, compresslevel=1) as documents,
    ):
        table = csv.writer(file)
        table.writerow(["id", "policy_area", "verdict", "confidence", "decided_at", "document"])
        for row in archive:
            table.writerow([row.id, row.area, row.verdict, row.confidence, row.decided_at, f"{row.id}.md"])
            documents.writestr(f"{row.id}.md", document(row))
