"""A short run of benchmarks/fuzzing.py, and small files that describe a great deal."""

import contextlib

import pytest
from fuzzing import READERS, fuzz, write_samples
from tiled_maps import item, objects

import btstealth
from btstealth import InputError


def test_damaged_files_load_or_are_refused_by_name(tmp_path):
    with contextlib.chdir(tmp_path):
        write_samples()
        results = {name: fuzz(name, 12 if "edited" in name or "unsaved" in name else 30) for name in READERS}
    assert {name: list(faults) for name, (_, faults) in results.items() if faults} == {}
    assert 100 < sum(loaded for loaded, _ in results.values()) < 350


WHOLE = 'x="1" y="1" width="15000" height="15000"'


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (objects("notes") * 300, "it has 301 layers; a map of this size can have 268"),
        (objects("dark", *[item(WHOLE)] * 80), "the boxes round its objects cover over"),
        (objects("zones", *[item(f'name="z" {WHOLE}')] * 2), "'z': with it, the map's zones and keys cover"),
    ],
    ids=range(3),
)
def test_a_small_file_cannot_ask_for_endless_work(tmx, body, message, monkeypatch):
    monkeypatch.setattr("btstealth.formats.model.scenario_mapper.MAX_TILES_LISTED", 1000)
    with pytest.raises(InputError, match=message):
        btstealth.load(tmx(objects("walls", item('width="16" height="16"')) + body, (1000, 1000)))
