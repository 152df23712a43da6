"""Which worked cells need not be run."""

from collections.abc import Collection, Sequence

from heldout_grader.analysis.effects import may_alter
from heldout_grader.analysis.flow import flow_of, uses_reflection

# Stands for state that no variable holds, such as NumPy's global generator.
HIDDEN_STATE = "<state>"


def cells_to_run(sources: Sequence[str], changes: Sequence[Collection[str] | None]) -> list[bool]:
    """Which cells can affect those that must run.

    `changes` is None for a cell that must run. For an optional one it holds the variables that the
    cell is known to alter in place. This assumes that no optional cell fails.
    """
    if uses_reflection(sources):
        return [True] * len(sources)
    flows = [flow_of(source) for source in sources]
    changes = [
        [HIDDEN_STATE] if doubtful and seen is not None else seen
        for seen, doubtful in zip(changes, may_alter(sources), strict=True)
    ]
    # A cell that must run may have given one of these a second name.
    shared = {HIDDEN_STATE}.union(
        *(f.reads for f, c in zip(flows, changes, strict=True) if c is None)
    )
    always: set[str] = set()
    while True:
        live: set[str] = set()
        needed = []
        for flow, changed in zip(reversed(flows), reversed(changes), strict=True):
            writes = flow.binds.union(changed or ())
            fixed = changed is None or flow.imports or not shared.isdisjoint(changed)
            needed.append(fixed or not writes.isdisjoint(live | always))
            if needed[-1]:
                # A student's cell may fail before it assigns, leaving the older value in use.
                live = (live if changed is None else live - flow.settles) | flow.reads
        needed.reverse()
        deferred = (flow.later_reads for flow, run in zip(flows, needed, strict=True) if run)
        if (wider := always.union(*deferred)) == always:
            return needed
        always = wider
