"""Letting compiled code call a plain function, at the least cost in compile time.

Numba's `register_jitable` would do, but it optimises and assembles every function together with
all that it calls, and once for each mix of integer types. That takes minutes for an engine of
hundreds of functions. Here a function is only translated, once, and the kernel is optimised whole.
"""

import inspect
import sys
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from numba import typeof
from numba.core import codegen, compiler, imputils, ir, registry, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NopythonTypeInference
from numba.core.typing import signature, templates


class RuleOptions(NamedTuple):
    inline: bool
    forward_indices: bool


RULES: dict[Callable[..., Any], RuleOptions] = {}  # every function that compiled code may call

_symbols: set[str] = set()  # of the functions translated so far


class _Unassembled(codegen.JITCodeLibrary):  # type: ignore[misc]
    """One function's code, which is only ever linked into a kernel."""

    def __init__(self, *arguments: Any):
        super().__init__(*arguments)
        self.needs: dict[Any, None] = {}  # all that it calls, however deep, with callers first

    def add_linking_library(self, library: Any) -> None:
        """Linking now would keep a copy of every callee in every caller: gigabytes in all."""
        self.needs.pop(library, None)
        self.needs[library] = None

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Whole(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A kernel's code. Rules are private to it, which frees LLVM to change how they are called."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.name in _symbols and not function.is_declaration:
                function.linkage = "internal"
        super()._optimize_final_module()


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Whole(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(FunctionPass):  # type: ignore[misc]
    """Testing every index for Python's counting from the end takes an eighth of a step's time.

    A package whose rules have no negative index but constants says `FORWARD_INDICES = True`, which
    holds for its subpackages too. NUMBA_BOUNDSCHECK=1 finds any that it does have.
    """

    _name = "salle_unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, call in list(state.calltypes.items()):
            is_indexing = isinstance(node, ir.SetItem) or getattr(node, "op", None) == "getitem"
            if is_indexing and call and isinstance(call.args[0], types.Array):
                array, index, *value = call.args
                if isinstance(index, types.Integer):
                    del state.calltypes[node]
                    state.calltypes[node] = call.replace(args=(array, types.uintp, *value))
        return True


class _ForwardCompiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UnsignedIndices, NopythonTypeInference)
        passes.finalize()
        return [passes]


def _indexes_forward(function: Callable[..., Any]) -> bool:
    """Whether any package above the function says `FORWARD_INDICES = True`."""
    packages = accumulate(function.__module__.split(".")[:-1], "{}.{}".format)
    return any(getattr(sys.modules.get(name), "FORWARD_INDICES", False) for name in packages)


def make_callable(function: Callable[..., Any], inline: bool) -> None:
    RULES[function] = RuleOptions(inline, _indexes_forward(function))
    pipeline = _ForwardCompiler if RULES[function].forward_indices else compiler.Compiler

    @cache
    def translated(arguments: tuple[Any, ...]) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt, flags.error_model, flags.forceinline = False, "numpy", inline
        typing, target = registry.cpu_target.typing_context, registry.cpu_target.target_context
        library = _Unassembled(target.codegen(), function.__name__)
        return compiler.compile_extra(
            typing, target, function, arguments, None, flags, {}, library, pipeline
        )

    class Typing(templates.AbstractTemplate):  # type: ignore[misc]
        key = staticmethod(function)

        def generic(self, arguments: Any, keywords: Any) -> Any:
            parameters = inspect.signature(function)
            given = parameters.bind(*arguments, **keywords).arguments
            widened = tuple(
                _widened(given[name] if name in given else typeof(parameter.default))
                for name, parameter in parameters.parameters.items()
            )
            call = signature(translated(widened).signature.return_type, *widened)
            return call.replace(pysig=parameters)  # by which Numba puts the values in that order

    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        compiled = translated(call.args)
        _symbols.add(compiled.fndesc.llvm_func_name)
        context.add_linking_libs([compiled.library, *compiled.library.needs])
        return context.call_internal(builder, compiled.fndesc, call, values)

    templates.infer_global(function, types.Function(Typing))
    imputils.lower_builtin(function, types.VarArg(types.Any))(lower)


def _widened(kind: Any) -> Any:
    """Fields, enums, constants and counters are all passed as 64-bit integers."""
    is_whole = isinstance(kind, types.Integer) and kind.signed
    return (
        types.int64 if is_whole or isinstance(kind, types.IntEnumMember) else types.unliteral(kind)
    )
