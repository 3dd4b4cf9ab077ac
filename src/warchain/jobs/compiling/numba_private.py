"""Everything that relies on numba's private parts. pyproject.toml bounds the versions tested."""

import functools
import gc
import pickle
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import llvmlite
import numba
from numba.core import codegen, compiler, registry, serialize
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import intrinsic

Signature = tuple[Any, ...]

# Without _nrt, passing an array costs no reference counting; in return, nothing can allocate.
_OPTIONS = dict(nopython=True, nogil=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True)  # noqa: C408
# They are for what no kernel has, such as closures, array expressions and counted references.
_UNNEEDED_PASSES = {
    "WithLifting",
    "InlineClosureLikes",
    "RewriteDynamicRaises",
    "MakeFunctionToJitFunction",
    "InlineInlinables",
    "FindLiterallyCalls",
    "LiteralUnroll",
    "LiteralPropagationSubPipelinePass",
    "NopythonRewrites",
    "IRLegalization",
    "AnnotateTypes",
    "DumpParforDiagnostics",
}


def kernel(function: Callable[..., Any], provide: Callable[[Signature], None]) -> Any:
    """`provide` is called to load or compile code for each new tuple of argument types."""

    def entry_point(signature: Signature) -> Any:
        provide(signature)
        return compiled.overloads[signature].entry_point

    compiled = _dispatcher(function)
    compiled.compile = entry_point
    return compiled


def add_callee(function: Any, inlined: bool = False, generate: Any = None) -> None:
    """Let kernels call a function, which stays plain Python to everyone else."""
    typing = registry.cpu_target.typing_context
    if generate:
        result = numba.none if function.__annotations__["return"] is None else numba.int64
        callee = intrinsic(functools.wraps(function)(lambda _, *given: (result(*given), generate)))
        typing.refresh()
    else:
        # Left unsaid, forceinline would be inherited from whichever caller was compiled first.
        callee = _dispatcher(function, no_cpython_wrapper=True, forceinline=inlined)
    function.compiled = callee  # numba keeps only a weak reference
    typing.insert_global(function, typing.resolve_value_type(callee))


def _dispatcher(function: Callable[..., Any], **options: bool) -> Any:
    """What `numba.njit` would give, but whatever NUMBA_DISABLE_JIT says."""
    return _Dispatcher(function, targetoptions=_OPTIONS | options, pipeline_class=_Compiler)


class _Dispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """numba would compile a helper once more for each constant that it is called with."""
        named = {name: numba.types.unliteral(kind) for name, kind in kws.items()}
        return super().get_call_template(tuple(map(numba.types.unliteral, args)), named)


def platform() -> str:
    """All that machine code depends on besides our source, this processor's features included."""
    processor = registry.cpu_target.target_context.codegen().magic_tuple()
    versions = sys.version, numba.__version__, llvmlite.__version__
    return str((processor, versions, numba.config.BOUNDSCHECK))


def compile_to_bytes(kernel: Any, signature: Signature) -> bytes:
    with global_compiler_lock, ExitStack() as undo:
        undo.callback(setattr, numba.config, "DISABLE_JIT", numba.config.DISABLE_JIT)
        numba.config.DISABLE_JIT = False  # numba's own `gcd` and the like must be compiled too
        if gc.isenabled():  # it would search a million objects again and again, and free few
            undo.callback(gc.enable)
            gc.disable()
        typing = kernel.typingctx
        typing.resolve_function_type = _remembering(typing.resolve_function_type)
        undo.callback(delattr, typing, "resolve_function_type")
        type(kernel).compile(kernel, signature)
        return bytes(serialize.dumps(kernel.overloads[signature]._reduce()))


def _remembering(resolve: Callable[..., Any]) -> Callable[..., Any]:
    """numba would search for the signature of `int64 + int64` anew at every sum."""
    remembered = functools.cache(lambda function, args: resolve(function, args, {}))

    def resolve_once(function: Any, args: Any, kws: Any) -> Any:
        if kws or not isinstance(function, numba.types.Function):
            return resolve(function, args, kws)
        return remembered(function, tuple(args))

    return resolve_once


def load_from_bytes(kernel: Any, code: bytes) -> None:
    """Unlike numba's own cache, this does not import the compiler, which takes half a second."""
    with global_compiler_lock:
        kernel.add_overload(compiler.CompileResult._rebuild(kernel.targetctx, *pickle.loads(code)))


class _Kernel(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A kernel's code. It is optimised once, where numba does each helper anew in every caller."""

    def add_linking_library(self, library: Any) -> None:
        for each in (library, *getattr(library, "callees", ())):
            if each not in self._linking_libraries:
                super().add_linking_library(each)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        # Higher levels unroll short loops: twice the wait, for code no faster.
        passes, builder = self._codegen._module_pass_manager(opt=1, loop_vectorize=False)
        passes.run(self._final_module, builder)


class _Helper(_Kernel):
    """A helper's code, which runs only within a kernel and so needs no machine code of its own."""

    def finalize(self) -> None:
        self.callees = self._linking_libraries
        self._finalized = True

    @property
    def codegen(self) -> Any:
        return self

    def set_env(self, name: str, environment: Any) -> None:
        """With no machine code, there is nowhere to put it."""


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        kind = _Helper if self.state.flags.no_cpython_wrapper else _Kernel
        self.state.library = kind(self.state.targetctx.codegen(), "warchain")
        self.state.library.enable_object_caching()
        (manager,) = super().define_pipelines()
        manager.passes = [p for p in manager.passes if p[0].__name__ not in _UNNEEDED_PASSES]
        manager.finalize()
        return [manager]
