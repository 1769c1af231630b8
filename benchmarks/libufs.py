"""The part of ufs.h that the benchmarks call, through ctypes."""

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import CDLL, byref, c_bool, c_char_p, c_double, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from loop_sets import BenchmarkError

OBJECT, TEXT, ERROR = c_void_p, c_char_p, c_void_p

RUN_QUESTIONS = ("simulate", "sweep", "loops", "explain", "advise", "arrays", "place")
KINDS = "error model binary loop loop_list options simulation curve recording answer".split()

# Each function's result, and then its arguments.
PROTOTYPES: dict[str, list[Any]] = {
    "error_message": [TEXT, OBJECT],
    "model_load": [OBJECT, TEXT, ERROR],
    "binary_open": [OBJECT, TEXT, TEXT, ERROR],
    "binary_find_loop": [OBJECT, OBJECT, TEXT, TEXT, ERROR],
    "options_new": [OBJECT, ERROR],
    "options_set": [c_bool, OBJECT, TEXT, TEXT, ERROR],
    "simulate": [OBJECT, OBJECT, OBJECT, OBJECT, ERROR],
    "simulation_cycles": [c_double, OBJECT],
    "simulation_bottleneck": [TEXT, OBJECT],
    "sweep": [OBJECT, OBJECT, OBJECT, OBJECT, ERROR],
    "curve_base": [c_double, OBJECT],
    "curve_lmax": [c_double, OBJECT],
    "curve_slope": [c_double, OBJECT],
    "curve_bottleneck": [TEXT, OBJECT],
    "curve_point_cycles": [c_double, OBJECT, c_size_t],
    "curve_point_bottleneck": [TEXT, OBJECT, c_size_t],
    "binary_list_loops": [OBJECT, OBJECT, TEXT, TEXT, ERROR],
    "loop_list_count": [c_size_t, OBJECT],
    "loop_list_loop": [OBJECT, OBJECT, c_size_t, ERROR],
    "recording_open": [OBJECT, TEXT, ERROR],
    **{f"recording_{name}": [OBJECT, OBJECT, OBJECT, OBJECT, ERROR] for name in RUN_QUESTIONS},
    **{f"{kind}_free": [None, OBJECT] for kind in KINDS},
}


class Library:
    """libufs with a core. Threads may share it."""

    def __init__(self, libufs: Path, core: str) -> None:
        self.library = CDLL(str(libufs))
        for name, (result, *arguments) in PROTOTYPES.items():
            function = getattr(self.library, f"ufs_{name}")
            function.restype, function.argtypes = result, arguments
        self.model = self.attempt("model_load", core)

    def close(self) -> None:
        self.call("model_free", self.model)

    def call(self, name: str, *arguments: object) -> Any:
        encoded = (it.encode() if isinstance(it, str) else it for it in arguments)
        result = getattr(self.library, f"ufs_{name}")(*encoded)
        return result.decode() if isinstance(result, bytes) else result

    def attempt(self, name: str, *arguments: object) -> Any:
        """Calls a function that can fail."""
        error = c_void_p()
        result = self.call(name, *arguments, byref(error))
        if not result:
            message = self.call("error_message", error)
            self.call("error_free", error)
            raise BenchmarkError(f"ufs_{name} failed: {message}")
        return result

    @contextmanager
    def made(self, kind: str, name: str, *arguments: object) -> Iterator[int]:
        handle = self.attempt(name, *arguments)
        try:
            yield handle
        finally:
            self.call(f"{kind}_free", handle)


class Client(Library):
    """A binary on a core. Its answers have the keys of the commands' JSON."""

    def __init__(self, libufs: Path, binary: Path, core: str) -> None:
        super().__init__(libufs, core)
        self.binary = self.attempt("binary_open", str(binary), None)

    def close(self) -> None:
        self.call("binary_free", self.binary)
        super().close()

    @contextmanager
    def answer(self, kind: str, name: str, address: str, settings: dict[str, str]) -> Iterator[int]:
        with (
            self.made("loop", "binary_find_loop", self.binary, None, address) as loop,
            self.made("options", "options_new") as options,
        ):
            for key, value in settings.items():
                self.attempt("options_set", options, key, value)
            with self.made(kind, name, self.model, loop, options) as result:
                yield result

    def simulate(self, address: str, **settings: str) -> dict[str, Any]:
        with self.answer("simulation", "simulate", address, settings) as run:
            return {key: self.call(f"simulation_{key}", run) for key in ("cycles", "bottleneck")}

    def sweep(self, address: str) -> dict[str, Any]:
        """Of the points, it has only the first."""
        with self.answer("curve", "sweep", address, {}) as curve:
            summary = ("base", "lmax", "slope", "bottleneck")
            first = {k: self.call(f"curve_point_{k}", curve, 0) for k in ("cycles", "bottleneck")}
            return {key: self.call(f"curve_{key}", curve) for key in summary} | {"points": [first]}
