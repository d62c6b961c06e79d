"""Numba's compiler without the work that our code does not need, which is about half of it."""

import types
from typing import Any

from numba.core import codegen, compiler, typed_passes, untyped_passes

# They are for `with`, closures, whole-array arithmetic and loops over mixed tuples. Our compiled code has none.
_NEEDLESS_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.NopythonRewrites,
)
_helpers: dict[tuple, Any] = {}


class _KernelCode(codegen.JITCodeLibrary):
    """It is optimised as a whole, with its helpers, and not function by function first."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _HelperCode(_KernelCode):
    """Each kernel takes a copy of it, so it is neither optimised nor turned into machine code by itself."""

    codegen: Any = types.SimpleNamespace(set_env=lambda *_: None)  # there is no machine code to tell of its globals

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class KernelCompiler(compiler.Compiler):
    code = _KernelCode

    def define_pipelines(self) -> list:
        state = self.state
        state.library = self.code(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [one for one in pipeline.passes if one[0] not in _NEEDLESS_PASSES]
        return [pipeline]


class HelperCompiler(KernelCompiler):
    code = _HelperCode

    def compile_extra(self, function: Any) -> Any:
        """Numba would compile it once for kernels to call, and again for helpers."""
        key = function, tuple(self.state.args)
        if key not in _helpers:
            _helpers[key] = super().compile_extra(function)
        return _helpers[key]._replace(metadata={})  # each caller writes its own timings there
