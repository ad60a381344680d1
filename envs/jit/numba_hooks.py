"""The private parts of Numba that Salle overrides or calls, checked before any of them is used.

An override of a method that Numba has renamed would never be called, and nothing would say so.
"""

from importlib import import_module
from operator import attrgetter

import numba

_HOOKS = {
    "caching": (
        "IndexDataCacheFile.load",
        "IndexDataCacheFile.save",
        "IndexDataCacheFile._load_data",
        "IndexDataCacheFile._save_data",
        "FunctionCache._index_key",
    ),
    "codegen": (
        "JITCodeLibrary.add_linking_library",
        "JITCodeLibrary._optimize_functions",
        "JITCodeLibrary._optimize_final_module",
        "JITCodeLibrary._finalize_final_module",
    ),
    "compiler": (
        "Compiler.compile_extra",
        "CompilerBase.define_pipelines",
        "DefaultPassBuilder.define_nopython_pipeline",
        "Flags",
        "compile_extra",
    ),
    "compiler_machinery": ("FunctionPass", "PassManager.add_pass_after", "register_pass"),
    "imputils": ("lower_builtin",),
    "typed_passes": ("NopythonTypeInference",),
    "typing.templates": ("AbstractTemplate", "infer_global"),
}


def require_hooks() -> None:
    for module, hooks in _HOOKS.items():
        for hook in hooks:
            try:
                attrgetter(hook)(import_module(f"numba.core.{module}"))
            except (ImportError, AttributeError):
                raise ImportError(
                    f"Salle's compiler needs numba.core.{module}.{hook}, which Numba "
                    f"{numba.__version__} does not have. Install Salle again with pip, which "
                    "chooses a version of Numba that it supports."
                ) from None
