import pytest

from pbem.demo.output_folder import claimed
from pbem.resources import UserError


def leave_a_demo(folder, *games):
    with claimed(folder, games):
        (folder / "index.html").write_text("old")
        for game in games:
            (folder / game / "inboxes").mkdir(parents=True)


def visible(folder):
    return sorted(path.name for path in folder.glob("[!.]*"))


def test_a_second_demo_clears_the_first_and_keeps_what_the_user_added(tmp_path):
    out = tmp_path / "new" / "out"
    leave_a_demo(out, "astartes", "thule")
    (out / "notes.txt").write_text("mine")
    with claimed(out, ["thule"]):
        assert visible(out) == ["notes.txt"]


def test_a_folder_with_other_files_is_refused_untouched(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(UserError, match="not a demo's"):
        leave_a_demo(tmp_path, "thule")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_folder_named_like_a_game_that_the_last_demo_did_not_play_is_the_users(tmp_path):
    leave_a_demo(tmp_path, "astartes")
    (tmp_path / "thule").mkdir()
    with pytest.raises(UserError, match="thule is not a demo's"):
        leave_a_demo(tmp_path, "astartes", "thule")
    assert visible(tmp_path) == ["astartes", "index.html", "thule"]


def test_nothing_outside_the_folder_is_removed(tmp_path):
    out, kept = tmp_path / "out", tmp_path / "kept"
    (kept / "photos").mkdir(parents=True)
    out.mkdir()
    (out / ".pbem-demo").write_text(f"thule\n..\n../kept\n{kept}\n")
    (out / "thule").symlink_to(kept)
    leave_a_demo(out, "thule")
    assert visible(kept) == ["photos"]


def test_a_file_is_refused(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(UserError, match="is not a folder"):
        leave_a_demo(tmp_path / "out", "thule")


def test_a_running_demo_keeps_its_folder(tmp_path):
    with claimed(tmp_path, ["thule"]):
        (tmp_path / "thule").mkdir()
        with pytest.raises(UserError, match="another demo is running"):
            leave_a_demo(tmp_path, "thule")
        assert visible(tmp_path) == ["thule"]
