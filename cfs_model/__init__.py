"""A small model of Kubernetes CPU: requests, limits, CFS throttling, QoS and priority quotas.

The names in `__all__` are the package's interface. The modules behind them are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.1.0"

if TYPE_CHECKING:
    from cfs_model.interface import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """The model is imported on first use, so the command can handle Ctrl-C as it starts."""
        interface = import_module("cfs_model.interface")
        if name in (*interface.__all__, "__all__"):
            return getattr(interface, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__getattr__("__all__")})
