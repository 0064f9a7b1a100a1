"""The kinds of evidence, a module each. A module's name is its group's in `fusion.without`.

To add one, write a module here with a class `Evidence`, made from `base.EvidenceGroup`, and refit the weights.
"""

import pkgutil

GROUPS = tuple(module.name for module in pkgutil.iter_modules(__path__) if module.name != "base")
