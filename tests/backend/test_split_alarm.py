"""An asystole that runs over a segment's end, and whose middle arrives last."""

import pytest

from tests.backend.bedside import Bedside, beats, flat
from tests.backend.rig import S
from twinseal.alarms.ledger import ALARMS
from twinseal.analysis.model import SEGMENT_US


@pytest.mark.parametrize("order", [1, -1])
def test_it_has_one_standing_alarm_whichever_segment_is_redone_first(rig, monkeypatch, order):
    bed = Bedside(rig, monkeypatch)
    onset_us = (bed.now_us // SEGMENT_US + 1) * SEGMENT_US - 9 * S
    bed.now_us = onset_us - 20 * S
    bed.play(beats(60, 20))
    batches = bed.record(flat(10)) + bed.record(beats(60, 20))
    bed.now_us += 30 * S
    for part in (batches[:2], batches[10:]):
        bed.deliver(part)
        rig.settle()
    bed.deliver(batches[2:10])
    rig.worker._due = dict(sorted(rig.worker._due.items())[::order])
    rig.settle()
    with rig.db.read() as connection:
        [alarm] = [a for a in connection.execute(ALARMS) if a.kind == "asystole" and not a.superseded]
    assert alarm.start_us < onset_us and alarm.end_us >= onset_us + 9 * S and alarm.open
