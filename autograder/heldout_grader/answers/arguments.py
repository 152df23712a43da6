"""Probe rows and function arguments, stored in a key as plain data and rebuilt for each call."""

from typing import Any

import numpy as np
import pandas as pd

from heldout_grader.answers.kind import Plain


def _encode_column(values: "pd.Series[Any] | pd.Index[Any]") -> Plain:
    dtype = values.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return {
            "codes": pd.Categorical(values).codes.tolist(),
            "levels": _encode_column(dtype.categories),
            "ordered": bool(dtype.ordered),
        }
    if isinstance(dtype, pd.IntervalDtype):
        intervals = pd.IntervalIndex(values.tolist())
        ends = [intervals.left.tolist(), intervals.right.tolist()]
        return {"ends": ends, "closed": intervals.closed}
    items = values.astype(str) if dtype.kind == "M" else values
    return {"dtype": str(dtype), "values": [None if pd.isna(x) else x for x in items.tolist()]}


def _decode_column(column: Plain) -> Any:
    if "codes" in column:
        levels = pd.Index(_decode_column(column["levels"]))
        return pd.Categorical.from_codes(column["codes"], levels, ordered=column["ordered"])
    if "ends" in column:
        left, right = column["ends"]
        return pd.IntervalIndex.from_arrays(left, right, closed=column["closed"])
    return pd.Series(column["values"], dtype=column["dtype"]).array


def _encode_index(index: "pd.Index[Any]") -> Plain:
    if isinstance(index, pd.MultiIndex):
        return {"parts": [_encode_index(index.get_level_values(n)) for n in range(index.nlevels)]}
    return _encode_column(index) | ({} if index.name is None else {"name": index.name})


def _decode_index(stored: Plain) -> Any:
    if "parts" in stored:
        return pd.MultiIndex.from_arrays(list(map(_decode_index, stored["parts"])))
    return pd.Index(_decode_column(stored), name=stored.get("name"))


def encode(value: Any) -> Plain:
    if isinstance(value, pd.DataFrame):
        columns = [[name, _encode_column(value[name])] for name in value.columns]
        return {"frame": columns, "index": _encode_index(value.index)}
    if isinstance(value, pd.Series):
        index = _encode_index(value.index)
        return {"series": _encode_column(value), "name": value.name, "index": index}
    if isinstance(value, np.ndarray):
        return {"array": value.tolist()}
    if isinstance(value, list | tuple):
        return {"tuple" if isinstance(value, tuple) else "list": [encode(item) for item in value]}
    if isinstance(value, dict):
        return {"dict": [[name, encode(item)] for name, item in value.items()]}
    if value is None or isinstance(value, np.generic | int | float | str):
        return {"value": value.item() if isinstance(value, np.generic) else value}
    raise TypeError(
        f"an argument of type {type(value).__name__} cannot be stored in a key; use numbers, "
        "text, lists, dicts, arrays, Series or data frames"
    )


def decode(stored: Plain) -> Any:
    if "frame" in stored:
        columns = {name: _decode_column(column) for name, column in stored["frame"]}
        return pd.DataFrame(columns, index=_decode_index(stored["index"]))
    if "series" in stored:
        index = _decode_index(stored["index"])
        return pd.Series(_decode_column(stored["series"]), index=index, name=stored["name"])
    if "array" in stored:
        return np.array(stored["array"])
    if "tuple" in stored:
        return tuple(map(decode, stored["tuple"]))
    if "list" in stored:
        return list(map(decode, stored["list"]))
    if "dict" in stored:
        return {name: decode(item) for name, item in stored["dict"]}
    return stored["value"]
