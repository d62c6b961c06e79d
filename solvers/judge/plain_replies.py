"""What a confined host sends back, as lines of JSON. A pickle of its making could run anything, with our rights."""

import json
from typing import IO, Any

import numpy as np

from solvers.runtime.errors import InputError, UnsteadyProblem, UserCodeError
from solvers.runtime.notices import Notice
from solvers.search.result import Run

_ERRORS = {error.__name__: error for error in (UnsteadyProblem, UserCodeError, InputError, MemoryError)}
_LONGEST_LINE = 1 << 28


def write(reply: object, stream: IO[bytes]) -> None:
    tagged = {"$notice": list(reply)} if isinstance(reply, Notice) else reply
    stream.write(json.dumps(tagged, default=_tagged).encode() + b"\n")


def _tagged(value: object) -> object:
    if isinstance(value, Run):
        return {"$run": vars(value)}
    if isinstance(value, Exception):
        return {"$error": [next(name for name, sort in _ERRORS.items() if isinstance(value, sort)), str(value)]}
    if isinstance(value, np.ndarray):
        return {"$array": value.tolist()}
    return value.item() if isinstance(value, np.generic) else str(value)


def read(stream: IO[bytes]) -> Any:
    try:
        return json.loads(stream.readline(_LONGEST_LINE), object_hook=_untagged)
    except (ValueError, TypeError, KeyError, RecursionError):
        raise EOFError from None


def _untagged(members: dict[str, Any]) -> Any:
    match members:
        case {"$notice": [text, share]}:
            return Notice(str(text), share and float(share))
        case {"$run": fields}:
            return Run(**fields | {"judgement": None})
        case {"$error": [name, message]}:
            return _ERRORS[name](str(message))
        case {"$array": values}:
            return np.array(values, float)
    return members
