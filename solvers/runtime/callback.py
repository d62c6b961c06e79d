"""A Python function that compiled code can call, by its address."""

import ctypes
from collections.abc import Callable, Generator


class Callback:
    """Nothing can be raised through compiled code, not even Ctrl-C. It is kept, and `check` raises it afterwards."""

    def __init__(self, function: Callable[[], float]) -> None:
        self._function = function
        self._failure: BaseException | None = None
        self._generator = answers = self._answers()
        next(answers)
        self._code = ctypes.CFUNCTYPE(ctypes.c_double)(answers.__next__)
        self.address = ctypes.cast(self._code, ctypes.c_void_p).value or 0

    def _answers(self) -> Generator[float, None, None]:
        """A generator wakes inside its `try`. A function could meet Ctrl-C before it got there."""
        while True:
            try:
                yield 0.0
                while True:
                    yield 0.0 if self._failure else self._function()
            except GeneratorExit:
                return
            except BaseException as error:
                self._failure = error

    def close(self) -> None:
        """Let go of the function. No compiled code may call the address after this."""
        self._generator.close()
        self._function = float

    def check(self) -> None:
        failure, self._failure = self._failure, None
        if failure:
            raise failure
