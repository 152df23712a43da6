"""Which cells a variable's value comes from."""

from collections.abc import Collection, Mapping

from heldout_grader.analysis.effects import altered_by
from heldout_grader.analysis.flow import flow_of


def trace(
    names: Collection[str],
    sources: Mapping[int, str],
    given: Collection[str] = (),
    kept: Collection[int] = (),
) -> list[int]:
    """Those of `sources` that may have made `names` what they are after the last, and the `kept`.

    Variables that are `given` are taken as they come.
    """
    looked_up_later: set[str] = set()
    while True:
        live, found = {*names, *looked_up_later}, []
        for index in sorted(sources, reverse=True):
            flow = flow_of(sources[index])
            writes = flow.binds.union(altered_by(sources[index])).difference(given)
            if index in kept or "*" in writes or not live.isdisjoint(writes):
                found.append(index)
                live = (live - flow.settles) | flow.reads
        wider = looked_up_later.union(*(flow_of(sources[index]).later_reads for index in found))
        if wider == looked_up_later:
            return found[::-1]
        looked_up_later = wider
