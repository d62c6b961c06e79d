"""Linux's Landlock, by which a process gives up rights for itself and for all that it starts. It is three calls."""

import contextlib
import ctypes
import functools
import os
import stat
import struct
import sys

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_THE_VERSION = _PATH_BENEATH = 1
_SET_NO_NEW_PRIVILEGES = 38

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER = (1 << bit for bit in range(4))
_MAKE_DEVICE, _MAKE_SYMBOLIC_LINK, _TRUNCATE = 1 << 6 | 1 << 11, 1 << 12, 1 << 14
_OF_A_FILE = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
# By the version that added them.
_FILE_RIGHTS = {1: (1 << 13) - 1, 2: 1 << 13, 3: _TRUNCATE, 5: 1 << 15, 9: 1 << 16}  # the last is for named sockets
_NETWORK_RIGHTS = {4: 0b11, 10: 0b1100}  # TCP, and UDP
_SCOPES = {6: 0b11}  # abstract sockets and signals

READ = _EXECUTE | _READ_FILE | _READ_FOLDER
WRITE = sum(_FILE_RIGHTS.values()) & ~_MAKE_DEVICE & ~_MAKE_SYMBOLIC_LINK  # we might follow a link, with our own rights


@functools.cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _call(number: int, *arguments: int | bytes | None) -> int:
    words = (ctypes.c_long(one) if isinstance(one, int) else one for one in (number, *arguments))
    if (result := _libc().syscall(*words)) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


@functools.cache
def version() -> int:
    """0 where there is no Landlock."""
    with contextlib.suppress(OSError):
        return _call(_CREATE_RULESET, None, 0, _ASK_THE_VERSION) if sys.platform == "linux" else 0
    return 0


def _known(rights: dict[int, int]) -> int:
    return sum(bits for since, bits in rights.items() if since <= version())


class Ruleset:
    """It denies all that this kernel can deny, but for what is allowed."""

    def __init__(self) -> None:
        handled = struct.pack("QQQ", *map(_known, (_FILE_RIGHTS, _NETWORK_RIGHTS, _SCOPES)))
        self._descriptor = _call(_CREATE_RULESET, handled, len(handled), 0)

    def allow(self, path: str, rights: int) -> None:
        """On a file, or on all that lies beneath a folder. A path that is not there needs no rule."""
        try:
            descriptor = os.open(path, os.O_PATH | os.O_CLOEXEC)
        except OSError:
            return
        try:
            rights &= _known(_FILE_RIGHTS) if stat.S_ISDIR(os.fstat(descriptor).st_mode) else _OF_A_FILE
            rule = struct.pack("=Qi", rights & _known(_FILE_RIGHTS), descriptor)
            _call(_ADD_RULE, self._descriptor, _PATH_BENEATH, rule, 0)
        finally:
            os.close(descriptor)

    def enforce(self) -> None:
        """For a child, between its fork and its exec. Of /proc it may read only its own part."""
        self.allow("/proc/self", READ)
        _libc().prctl(_SET_NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0)))
        _call(_RESTRICT_SELF, self._descriptor, 0)

    def close(self) -> None:
        os.close(self._descriptor)
