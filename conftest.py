"""Settings for the tests and the doctests."""

import os

# Both must be set before their libraries load.
os.environ["SCIPY_ARRAY_API"] = "1"
os.environ["MPLBACKEND"] = "agg"
