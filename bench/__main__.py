"""`python -m bench [TOPIC...]` runs each module here that has a `measure()`, and prints its figures."""

import argparse
import re
from importlib import import_module
from pathlib import Path

from bench.figures import Figure


def topics() -> list[str]:
    modules = sorted(Path(__file__).parent.glob("*.py"))
    return [path.stem for path in modules if re.search(r"^def measure\(", path.read_text(), re.MULTILINE)]


def amount(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def line(figure: Figure) -> str:
    text = f"  {figure.name:<66} {amount(figure.value, figure.unit):>12}"
    if figure.target is None:
        return text
    verdict = "met" if figure.value <= figure.target else "MISSED"
    return f"{text}   target {amount(figure.target, figure.unit):<10} {verdict}"


def main() -> None:
    known = topics()
    parser = argparse.ArgumentParser(prog="python -m bench", description="Measure, and compare with the targets.")
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(known)} (default: all)")
    chosen = parser.parse_args().topics or known
    if unknown := sorted(set(chosen) - set(known)):
        parser.error(f"there is no topic {unknown[0]}; choose from {', '.join(known)}")
    met = []
    for topic in chosen:
        print(topic, flush=True)
        for figure in import_module(f"bench.{topic}").measure():
            print(line(figure), flush=True)
            if figure.target is not None:
                met.append(figure.value <= figure.target)
    print(f"{sum(met)} of {len(met)} targets met")


if __name__ == "__main__":
    main()
