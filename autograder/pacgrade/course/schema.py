"""What every model of a YAML file shares: closed keys, and the types that several models use."""

import keyword
from fractions import Fraction
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from ..errors import did_you_mean


def fault_at(key: str, message: str) -> PydanticCustomError:
    """A validation error that the loader reports on the line of `key`, inside the mapping being checked."""
    return PydanticCustomError("located", "{message}", {"message": message, "key": key})


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: object) -> Any:
        if isinstance(data, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in data:
                if key not in known:
                    raise fault_at(key, f"unknown key '{key}'.{did_you_mean(key, known)}")
        return data


def _as_text(value: object) -> Any:
    return str(value) if isinstance(value, int | Fraction) else value


def _as_float(value: object) -> Any:
    if isinstance(value, bool):
        raise ValueError("expected a number")
    return float(value) if isinstance(value, Fraction) else value


def _identifier(name: str) -> str:
    if not (name.isidentifier() and name.isascii()) or keyword.iskeyword(name):
        raise ValueError(f"'{name}' cannot name a Python variable; use letters, digits and _, and no keyword")
    return name


Text = Annotated[str, BeforeValidator(_as_text)]
Name = Annotated[str, AfterValidator(_identifier)]
Amount = Annotated[float, BeforeValidator(_as_float), Field(ge=0, le=1e6)]
Share = Annotated[float, BeforeValidator(_as_float), Field(ge=0, le=1)]
Digits = Annotated[int, Field(ge=1, le=12)]
