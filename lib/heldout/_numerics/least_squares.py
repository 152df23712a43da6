"""Least squares that is right at any scale, and where columns are redundant."""

import numpy as np
from scipy.linalg import lapack, qr

from heldout._numerics.arrays import Floats, Mask

# As in R's `lm`, a column is aliased if the columns before it leave under this share of it.
ALIASED = 1e-7
# What the other columns leave of a column is rounding error below this share of its length.
ROUNDING = 1e-12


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


def smallest_solution(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The shortest of the coefficient vectors that fit best, and a root of the inverse of X'X.

    The root has as many columns as `x` has rank. A pseudo-inverse would take a column of small
    numbers for rounding error, so the rank is judged with every column at length 1.
    """
    table = compress(x, y)
    length = lengths(table[:, :-1])
    rotation, triangle, order = qr(table[:, :-1] / length, mode="economic", pivoting=True)
    rank = int(np.sum(np.abs(triangle.diagonal()) > ROUNDING))
    triangle, length = triangle[:rank], length[order, None]
    inverse, spare = invert(triangle[:, :rank]), len(order) - rank
    root = np.vstack([inverse, np.zeros((spare, rank))]) / length
    if spare and rank:
        # Each redundant column gives a change of coefficients that changes no fitted value.
        slopes = inverse @ triangle[:, rank:]
        slopes[np.abs(slopes) < 100 * ROUNDING] = 0
        idle = np.vstack([slopes, -np.eye(spare)]) / length
        idle /= lengths(idle)
        root -= idle @ np.linalg.lstsq(idle, root, rcond=1e-10)[0]
        # Undo what rounding in that change did to the fit.
        root[:rank] += inverse @ (np.eye(rank) - triangle @ (root * length)) / length[:rank]
    root = root[np.argsort(order)]
    return root @ (table[:, -1] @ rotation[:, :rank]), root
