"""The cheapest one-to-one matching of rows to columns."""

import numpy as np

from ectviz.compiling import loose_kernel

_FIRST_RAISE, _ROUNDS, _SHRINK = 0.05, 6, 0.2


def cheapest_matching(cost: np.ndarray) -> np.ndarray:
    """For each row of a square matrix of costs from 0 up, its column.

    An auction finds prices at which few rows want the same column. Prices change no matching's
    rank, so scipy's solver is still exact, but it has little left to do.
    """
    from scipy.optimize import linear_sum_assignment  # slow to import

    if len(cost) > 1 and 0 < (top := cost.max()) < np.inf:
        cost = cost + top * _prices(np.multiply(cost, 1 / top, dtype=np.float32, order="C"))
    return linear_sum_assignment(cost)[1]


@loose_kernel
def _prices(cost: np.ndarray) -> np.ndarray:
    """Bertsekas's auction for costs up to 1, repeated with ever smaller least raises."""
    size = len(cost)
    prices, offers = np.zeros(size, np.float32), np.empty(size, np.float32)
    ordered = offers.view(np.int32)  # positive floats order as their bits do, which vectorises
    for done in range(_ROUNDS):
        least_raise = np.float32(_FIRST_RAISE * _SHRINK**done)
        owners = np.full(size, -1)
        for first in range(size):
            row = first
            while row >= 0:
                own, best = cost[row], np.int32(0x7F000000)
                for j in range(size):
                    offers[j] = own[j] + prices[j]
                for j in range(size):
                    best = min(best, ordered[j])
                column = np.int32(0)
                for j in range(size):
                    column = max(column, np.int32(j if ordered[j] == best else 0))
                lowest, second = offers[column], np.int32(0x7F000000)
                ordered[column] = second
                for j in range(size):
                    second = min(second, ordered[j])
                prices[column] += np.int32(second).view(np.float32) - lowest + least_raise
                row, owners[column] = owners[column], row
        prices -= prices.min()
    return prices.astype(np.float64)
