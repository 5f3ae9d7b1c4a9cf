"""The tagger, its back ends and the model folder."""

import os

# torch's threads spin for milliseconds while they wait for each other. When another program takes one of the
# cores, that makes training many times slower. OpenMP reads this once, so it is set before torch loads.
os.environ.setdefault("GOMP_SPINCOUNT", "3000")
