"""Keeping the trie of chain heads in the database."""

from collections.abc import Sequence
from functools import partial
from math import inf
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select

from twinseal.db import bulk
from twinseal.db.database import Database
from twinseal.db.tables import log_chains, log_entries, log_nodes, log_tickets, log_trie
from twinseal.log import entry, tree
from twinseal.proof import heads
from twinseal.proof.heads import Head
from twinseal.proof.key import LogKey
from twinseal.proof.merkle import BadProof

_FEW = 600  # so many chains may be left until the log is locked: a group of batches moves about as many
_SIGNING = 20  # a new chain counts for so many, since its ticket must be signed
_ROWS = 2048  # in one transaction, since SQLite has a single writer

_MOVED = (
    select(log_chains, log_tickets.c.ticket)
    .outerjoin(
        log_tickets, (log_tickets.c.kind == log_chains.c.kind) & (log_tickets.c.owner == log_chains.c.owner)
    )
    .where(log_chains.c.head.is_distinct_from(log_tickets.c.head))
)
_TICKETLESS = _MOVED.where(log_tickets.c.ticket.is_(None))


def issue_tickets(db: Database, key: LogKey, most: int) -> int:
    """Signs those of some new chains, with no head as yet. Returns how many."""
    with db.read() as connection:
        chains = connection.execute(_TICKETLESS.limit(most)).all()
    if rows := [(kind, owner, heads.ticket_for(key, kind, owner), b"") for kind, owner, *_ in chains]:
        with db.write() as connection:
            tree.lock(connection)
            bulk.upsert(connection, log_tickets, rows)  # at worst, a step records such a head again
    return len(rows)


class _Step(NamedTuple):
    old_root: bytes
    root: bytes
    nodes: list[tuple[bytes, bytes]]
    tickets: list[tuple[int, int, bytes, bytes]]


class Chase:
    """Brings the trie up to chains that go on growing. Each step has only what moved during the last.

    The stored root always holds the heads that are in `log_tickets`, and a root depends on nothing but its
    heads. So the steps leave no trace in the last one's root, and a crash between two loses nothing.
    """

    def __init__(self, key: LogKey) -> None:
        self._key = key
        self._nodes: heads.Nodes = {}  # all of them stored

    def approach(self, db: Database) -> None:
        """Without the log's lock, until few chains are left or it gains on them no more."""
        before = inf
        while True:
            with db.read() as connection:
                moved = connection.execute(_MOVED).all()
                if sum(1 if row.ticket else _SIGNING for row in moved) <= _FEW or len(moved) >= before:
                    return
                step, before = self._step(connection, moved), len(moved)
            for first in range(0, len(step.nodes), _ROWS):
                with db.write() as connection:
                    _store(connection, step.nodes[first : first + _ROWS])
            self._nodes.update(step.nodes)
            with db.write() as connection:
                tree.lock(connection)
                if _latest_root(connection) == step.old_root:  # else another process has got ahead
                    _adopt(connection, step)

    def finish(self, connection: Connection) -> bytes:
        """The root with every chain's head. The log must be locked."""
        tree.lock(connection)
        step = self._step(connection, connection.execute(_MOVED).all())
        _store(connection, step.nodes)
        _adopt(connection, step)
        return step.root

    def _step(self, connection: Connection, moved: Sequence[Row[*tuple[Any, ...]]]) -> _Step:
        latest, tickets = {}, []
        for kind, owner, length, head, stored in moved:
            ticket = stored or heads.ticket_for(self._key, kind, owner)
            latest[ticket] = Head(length, head)
            tickets.append((kind, owner, ticket, head))

        def fetch(hashes: list[bytes]) -> heads.Nodes:
            known = {at: self._nodes[at] for at in hashes if at in self._nodes}
            return known | _fetch(connection, [at for at in hashes if at not in known])

        old_root = _latest_root(connection)
        root, nodes = heads.update(old_root, latest, fetch)
        return _Step(old_root, root, sorted(nodes.items()), tickets)


def _store(connection: Connection, nodes: list[tuple[bytes, bytes]]) -> None:
    """In order of hash, so that two processes that store the same nodes cannot deadlock."""
    bulk.upsert(connection, log_nodes, nodes)


def _adopt(connection: Connection, step: _Step) -> None:
    bulk.upsert(connection, log_tickets, step.tickets)
    bulk.upsert(connection, log_trie, [(1, step.root)])


def root_at(connection: Connection, size: int) -> bytes:
    body = connection.scalar(select(log_entries.c.body).where(log_entries.c.seq == size))
    last = entry.decode(body) if body else None
    if last is None or last.kind != heads.ENTRY_KIND:
        raise BadProof(f"this log has no checkpoint at {size} entries")
    return bytes.fromhex(last.detail["heads"])


def head_proof(connection: Connection, size: int, kind: int, owner: int) -> bytes:
    """At any checkpoint, for a chain that had an entry by the latest one."""
    rows = bulk.lookup(connection, log_tickets, [(kind, owner)])
    if not rows:
        raise BadProof("no checkpoint covers this chain yet")
    return heads.prove(root_at(connection, size), rows[0].ticket, partial(_fetch, connection))


def _latest_root(connection: Connection) -> bytes:
    return connection.scalar(select(log_trie.c.root)) or heads.EMPTY


def _fetch(connection: Connection, hashes: list[bytes]) -> heads.Nodes:
    found = dict(bulk.find(connection, log_nodes, hashes))
    if len(found) < len(hashes):
        raise BadProof("the trie of chain heads lacks a node")
    return found
