"""numba's compiler, spared a sixth of its time. It writes the same machine code."""

from functools import cache
from typing import Any

from numba.core.compiler import Compiler

# These speed up closures and arithmetic on whole arrays, of which the loops have none.
_NEEDLESS = {"InlineClosureLikes", "NopythonRewrites"}


class QuickCompiler(Compiler):
    """Leaves out needless passes, and remembers the types of operations."""

    def define_pipelines(self) -> Any:
        self.state.typingctx = _Remembering(self.state.typingctx)
        pipelines = super().define_pipelines()  # type: ignore[no-untyped-call]
        for each in pipelines:
            each.passes = [p for p in each.passes if p[0].__name__ not in _NEEDLESS]
        return pipelines


class _Remembering:
    """numba would try all its rules for each sum and comparison, several times over."""

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, types: Any, named: Any) -> Any:
        return _signature(self._context, function, tuple(types), tuple(named.items()))


@cache
def _signature(context: Any, function: Any, types: Any, named: Any) -> Any:
    return context.resolve_function_type(function, types, dict(named))
