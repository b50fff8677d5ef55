"""refpca's version, and where it is installed."""

from pathlib import Path

__version__ = "0.2.0"
PACKAGE = Path(__file__).resolve().parents[1]
