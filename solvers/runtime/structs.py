"""A NamedTuple as compiled code sees it: a pointer to its fields, like a struct in C.

Numba's own way is to pass every field, and seven values for each array, in every call of a method. For a search's
space and tree that is over a hundred values, and most of the time of compiling would go into them.
"""

import functools
import zlib
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core import types as _types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

types: Any = _types  # its stubs leave out most of it


class Struct(types.Type):
    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields
        super().__init__(f"{type(self).__qualname__}({', '.join(map(str, fields.values()))})")

    @property
    def mangling_args(self) -> tuple[str, tuple]:
        """Its whole name would make each symbol thousands of letters long."""
        return f"{type(self).__qualname__}{zlib.crc32(self.name.encode())}", ()


def struct_type(cls: Any) -> type[Struct]:
    """Each class gets a type of its own, so that its methods mean nothing for any other."""
    place = {"__module__": cls.__module__, "__qualname__": f"{cls.__qualname__}.NumbaType"}  # for Numba's cache
    cls.NumbaType = own_type = type("NumbaType", (Struct,), place)

    @typeof_impl.register(cls)
    def type_of(value: tuple, context: Any) -> Struct:
        return own_type({name: typeof_impl(field, context) for name, field in zip(cls._fields, value)})

    register_model(own_type)(Pointer)
    unbox(own_type)(_unbox)
    return own_type


def _layout(type_models: Any, field_type: Any) -> ir.Type:
    """A struct lies whole inside the one that holds it."""
    if isinstance(field_type, Struct):
        return ir.LiteralStructType([_layout(type_models, field) for field in field_type.fields.values()])
    return type_models[field_type].get_value_type()


class Pointer(models.PrimitiveModel):
    def __init__(self, type_models: Any, struct: Struct) -> None:
        super().__init__(type_models, struct, _layout(type_models, struct).as_pointer())


def _unbox(struct: Struct, python_object: Any, call: Any) -> NativeValue:
    """Copy the fields to the stack for the time of a kernel's call."""
    builder, failures, cleanups = call.builder, list[Any](), list[Any]()

    def fill(place: Any, field_type: Any, value: Any) -> None:
        if isinstance(field_type, Struct):
            for number, inner_type in enumerate(field_type.fields.values()):
                inner_place = cgutils.gep_inbounds(builder, place, 0, number)
                fill(inner_place, inner_type, call.pyapi.tuple_getitem(value, number))
        elif isinstance(field_type, types.Array):
            error = call.pyapi.numba_array_adaptor(value, builder.bitcast(place, cgutils.voidptr_t))
            failures.append(cgutils.is_not_null(builder, error))
        else:
            native = call.unbox(field_type, value)
            builder.store(native.value, place)
            failures.append(native.is_error)
            cleanups.extend(filter(None, [native.cleanup]))

    with builder.goto_entry_block():
        pointer = builder.alloca(_layout(call.context.data_model_manager, struct))
    fill(pointer, struct, python_object)
    return NativeValue(pointer, functools.reduce(builder.or_, failures), lambda: [clean() for clean in cleanups])


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = Struct

    def generic_resolve(self, struct: Struct, name: str) -> Any:
        return struct.fields.get(name)


@lower_getattr_generic(Struct)
def _read_field(_context: Any, builder: Any, struct: Struct, pointer: Any, name: str) -> Any:
    place = cgutils.gep_inbounds(builder, pointer, 0, list(struct.fields).index(name))
    if isinstance(struct.fields[name], Struct):
        return place
    field = builder.load(place)
    field.set_metadata("invariant.load", builder.module.add_metadata([]))  # so it need not be read again in a loop
    return field
