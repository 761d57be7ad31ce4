import os

from coldopen_app.cli import episode_cache


def test_the_episodes_that_were_used_longest_ago_make_room(tmp_path):
    for day, name in enumerate("abcd"):
        (tmp_path / name / "pieces").mkdir(parents=True)
        (tmp_path / name / "pieces" / "1.json").write_bytes(bytes(100))
        os.utime(tmp_path / name, (0, day * 86400))
    episode_cache.use(tmp_path / "a", 250)
    episode_cache.use(tmp_path / "e", 250)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "d", "e"]
