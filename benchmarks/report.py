"""Figures, printed as Markdown."""

import os
from collections.abc import Iterable, Sequence

import numpy as np


def p50(milliseconds: Sequence[float]) -> float:
    return float(np.percentile(milliseconds, 50))


def p95(milliseconds: Sequence[float]) -> float:
    return float(np.percentile(milliseconds, 95))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print()
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(_cell, row)), "|")
    print(f"\n{os.cpu_count()} cores; load average {os.getloadavg()[0]:.1f}", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if value < 1 else f"{value:,.2f}" if value < 10 else f"{value:,.1f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
