"""Named-entity taggers for languages that big encoders barely know.

`__init__.pyi` lists the public names. Each is imported on first use, so that `import lowres_ner` costs nothing.
"""

import lazy_loader

from lowres_ner import environment

environment.configure()
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
