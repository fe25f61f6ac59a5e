"""The catalog as a sequential program, for soft deletion with reserved names.

Each operation maps a state to the status that it must answer and the state that it leaves.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Table:
    namespace: str
    namespace_id: object  # A namespace that is dropped and created again is another one.
    name: str
    tags: frozenset[str]  # One from its create, and one from each commit.
    live: bool = True


@dataclass(frozen=True)
class State:
    namespaces: dict[str, object]  # The live ones, with their IDs.
    tables: tuple[Table, ...]  # Of two that are retained, the later was dropped later.

    def holder(self, namespace: str, name: str) -> Table | None:
        key = (self.namespaces.get(namespace), name)
        return next((t for t in self.tables if (t.namespace_id, t.name) == key), None)

    def live(self, namespace: str, name: str) -> Table | None:
        table = self.holder(namespace, name)
        return table if table and table.live else None

    def changing(self, table: Table, **fields: object) -> State:
        others = tuple(other for other in self.tables if other != table)
        return replace(self, tables=(*others, replace(table, **fields)))

    def summary(self) -> tuple[set, set]:
        """What can be compared without knowing which IDs the server chose."""
        tables = {
            (t.namespace, t.name, t.tags, t.live, t.namespace_id in self.namespaces.values())
            for t in self.tables
        }
        return set(self.namespaces), tables


Outcome = tuple[int, State]


def create_namespace(state: State, namespace: str) -> Outcome:
    if namespace in state.namespaces:
        return 409, state
    return 200, replace(state, namespaces=state.namespaces | {namespace: object()})


def drop_namespace(state: State, namespace: str) -> Outcome:
    if namespace not in state.namespaces:
        return 404, state
    if any(table.live and table.namespace == namespace for table in state.tables):
        return 409, state
    others = {path: key for path, key in state.namespaces.items() if path != namespace}
    return 204, replace(state, namespaces=others)


def create(state: State, namespace: str, name: str, tag: str) -> Outcome:
    if namespace not in state.namespaces:
        return 404, state
    if state.holder(namespace, name):
        return 409, state
    table = Table(namespace, state.namespaces[namespace], name, frozenset([tag]))
    return 200, replace(state, tables=(*state.tables, table))


def commit(state: State, namespace: str, name: str, tag: str) -> Outcome:
    if not (table := state.live(namespace, name)):
        return 404, state
    return 200, state.changing(table, tags=table.tags | {tag})


def rename(state: State, namespace: str, name: str, new_namespace: str, new_name: str) -> Outcome:
    if not (table := state.live(namespace, name)) or new_namespace not in state.namespaces:
        return 404, state
    if state.holder(new_namespace, new_name):
        return 409, state
    home = state.namespaces[new_namespace]
    return 204, state.changing(table, namespace=new_namespace, namespace_id=home, name=new_name)


def drop(state: State, namespace: str, name: str) -> Outcome:
    if not (table := state.holder(namespace, name)):
        dropped_with_namespace = namespace not in state.namespaces and any(
            (t.namespace, t.name) == (namespace, name) for t in state.tables
        )
        return 204 if dropped_with_namespace else 404, state
    return 204, state.changing(table, live=False) if table.live else state


def undrop(state: State, namespace: str, name: str) -> Outcome:
    holder = state.holder(namespace, name)
    retained = [
        t for t in state.tables if (t.namespace, t.name, t.live) == (namespace, name, False)
    ]
    if not retained:
        return 409 if holder else 404, state
    table = retained[-1]
    if holder not in (None, table):
        return 409, state
    namespaces = {namespace: table.namespace_id} | state.namespaces
    revived = replace(state, namespaces=namespaces)
    return 200, revived.changing(table, live=True, namespace_id=namespaces[namespace])


def explanations(state: State, answered: Sequence[tuple[tuple, int]]) -> Iterator[State]:
    """The final state of each order in which every (operation, *arguments) gives its status."""
    if not answered:
        yield state
    for index, ((operation, *arguments), status) in enumerate(answered):
        expected, after = operation(state, *arguments)
        if expected == status:
            yield from explanations(after, [*answered[:index], *answered[index + 1 :]])
