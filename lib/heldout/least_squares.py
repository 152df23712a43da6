"""Least squares that sets redundant columns aside, by the rule of R's `lm`."""

import numpy as np
from scipy.linalg import lapack

from heldout.design import Floats, Mask

# A column is aliased if the columns before it leave less than this share of its length.
ALIASED = 1e-7


def lengths(matrix: Floats) -> Floats:
    """The length of each column, to divide by: an empty column counts as 1."""
    length = np.sqrt(np.einsum("ij,ij->j", matrix, matrix))
    return np.where(length > 0, length, 1.0)


def compress(x: Floats, y: Floats) -> Floats:
    """A small stand-in for the columns [x y], with the same sums of squares and products.

    It is the R of their QR factorisation. Any regression among its columns has the same
    coefficients and residual sum of squares as on all the rows.
    """
    width = x.shape[1] + 1
    block = max(4096, 8 * width)  # rows at a time: no full copy, and they stay in the cache
    small = np.empty((0, width))
    for start in range(0, len(y), block):
        rows = slice(start, start + block)
        stack = np.empty((len(small) + len(y[rows]), width), order="F")
        stack[: len(small)] = small
        stack[len(small) :, :-1], stack[len(small) :, -1] = x[rows], y[rows]
        factored = lapack.dgeqrt(min(32, *stack.shape), stack, overwrite_a=True)[0]
        small = np.triu(factored[:width])
    return small


def compress_quickly(x: Floats, y: Floats) -> Floats:
    """As `compress`, but straight from the sums of products where that keeps ten digits."""
    xy = (y @ x)[:, None]
    products = np.block([[x.T @ x, xy], [xy.T, y @ y]])
    length = np.sqrt(products.diagonal())
    if length.all():
        products = products / length / length[:, None]
        factor, failed = lapack.dpotrf(products)
        if not failed and lapack.dpocon(factor, np.linalg.norm(products, 1))[0] > 1e-5:
            return np.asarray(factor * length)
    return compress(x, y)


def triangulate(matrix: Floats, count: int) -> tuple[Floats, Mask]:
    """Rotate the rows until the first `count` columns, less the aliased ones, are a triangle.

    Returns the rotated matrix and which of those columns were kept. Below the triangle, every
    other column holds its residual. Columns must have been divided by their `lengths`.
    """
    rotated = np.array(matrix, order="F")
    kept = np.zeros(count, dtype=bool)
    rank = column = 0
    while column < count and rank < len(rotated):
        # Factor a few columns at once, and accept those before the first aliased one.
        panel, scales, *_ = lapack.dgeqrf(rotated[rank:, column : min(column + 48, count)])
        aliased = np.abs(panel.diagonal()) < ALIASED
        good = int(aliased.argmax()) if aliased.any() else len(aliased)
        if good:
            rest = rotated[rank:, column:]
            rest[:] = lapack.dormqr(
                "L", "T", panel[:, :good], scales[:good], rest, 64 * (rest.shape[1] + 65)
            )[0]
            kept[column : column + good] = True
        rank += good
        column += good + int(aliased.any())
    return rotated, kept


def invert(triangle: Floats) -> Floats:
    """The inverse of an upper triangle, whatever lies below the diagonal."""
    return np.triu(lapack.dtrtri(triangle)[0]) if len(triangle) else triangle
