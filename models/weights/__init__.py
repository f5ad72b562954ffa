"""The shipped networks, and the form of what goes into them and comes out."""

from pathlib import Path

FOLDER = Path(__file__).parent
NETWORKS = ("finder", "reader", "backs", "fitter", "counter")
