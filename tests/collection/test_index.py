import os
import signal
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

import corevent
from corevent import CoreventError
from corevent.collection import index, weights
from corevent.collection.articles import article
from tests.collection.news import ALL, brief, ids, quake, strike, update, walkout


@pytest.fixture
def path(tmp_path):
    return tmp_path / "news.db"


def test_tomorrows_articles_join_todays_events(path):
    today = ids(corevent.link([quake, strike], index=path))
    tomorrow = ids(corevent.link([update, walkout], index=path))
    for old, new in (("quake", "update"), ("strike", "walkout")):
        assert tomorrow[new][0] == today[old][0]
        assert tomorrow[new][1][0] == today[old][1][0]
    assert ids(corevent.link([quake, strike], index=path)) == today


def test_a_new_index_gives_what_no_index_does_and_adding_again_changes_nothing(path):
    first = corevent.link(ALL, index=path)
    stored = path.read_bytes()
    assert first == corevent.link(ALL) == corevent.link(ALL, index=path)
    assert corevent.link(first[:1] * 2, index=path) == first[:1] * 2
    assert path.read_bytes() == stored


def test_an_id_outlives_a_merge(path, monkeypatch):
    """Stricter weights keep apart what a later article then shows to be one."""
    usual = weights.load()
    with monkeypatch.context() as strict:
        strict.setattr(weights, "load", lambda: replace(usual, stories=replace(usual.stories, threshold=2)))
        older, younger = (corevent.link([each], index=path)[0] for each in (update, quake))
    assert older.story != younger.story
    bridge = corevent.link([brief], index=path)[0]
    given = [younger.story, younger.mentions[0].event, older.mentions[0].event]
    now = [older.story, older.mentions[0].event, older.mentions[0].event]
    assert corevent.current_ids(given, path) == dict(zip(given, now, strict=True))
    for document in (bridge, corevent.link([quake], index=path)[0]):
        assert [document.story, document.mentions[0].event] == now[:2]
    with pytest.raises(CoreventError, match="no story or event"):
        corevent.current_ids([older.mentions[0].event + "0"], path)


def test_a_second_writer_is_told_so(path, monkeypatch):
    monkeypatch.setattr(index, "_WAIT_SECONDS", 0)
    with (
        index.opened(path, write=True),
        pytest.raises(CoreventError, match="another run is using this index"),
    ):
        corevent.link([quake], index=path)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_run_killed_as_it_writes_leaves_the_index_as_it_was(path):
    before = corevent.link([quake], index=path)
    stored = path.read_bytes()
    if not (child := os.fork()):
        try:
            with index.opened(path, write=True) as kept:
                kept._sql("PRAGMA cache_size = 1")  # So that pages reach the file before the commit.
                kept.add([article(each, weights.load().lexicon) for each in ALL], weights.load())
                os.kill(os.getpid(), signal.SIGKILL)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    assert path.read_bytes() != stored
    assert corevent.link([quake], index=path) == before
    assert path.read_bytes() == stored


def test_other_files_and_formats_are_refused_and_left_alone(path, tmp_path):
    corevent.link([quake], index=path)
    for name, statement in (("news.db", "PRAGMA user_version = 2"), ("other.db", "CREATE TABLE mine (x)")):
        with closing(sqlite3.connect(tmp_path / name)) as connection:
            connection.execute(statement)
    (tmp_path / "notes.txt").write_text("These are my notes.")
    for name, reason in (
        ("news.db", "format 2"),
        ("other.db", "not an index"),
        ("notes.txt", "not an index"),
    ):
        stored = (tmp_path / name).read_bytes()
        with pytest.raises(CoreventError, match=reason):
            corevent.link([update], index=tmp_path / name)
        assert (tmp_path / name).read_bytes() == stored
    with pytest.raises(CoreventError, match="folder that exists"):
        corevent.link([quake], index=tmp_path / "absent" / "news.db")
    with pytest.raises(CoreventError, match="no such index"):
        corevent.current_ids([], tmp_path / "absent.db")
