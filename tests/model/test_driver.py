"""Ratios, the recorded documents, the sharing of runs and the check on instruction counts."""

import json
from xml.etree import ElementTree

import pytest
from bench_program import BUILD, needs_plugins

from bench.driver.chart import draw_chart
from bench.driver.goals import (
    ROOT, Goal, compute_means, compute_speedups, read_goals, read_table, restrict_goals,
)
from bench.driver.report import format_cases, format_headline, format_jobs, replace_section
from bench.driver.results import compare_counts, read_results, update_results, write_results
from bench.driver.runs import create_thumbnail, model_cases, plan_jobs
from bench.driver.table import format_json, format_table
from bench.model.boards import BOARDS
from bench.model.cycles import Estimate
from bench.model.tools import ModelError


def create_goal(group, ratio, cycles):
    return Goal(group, ratio, dict.fromkeys(BOARDS, cycles), dict.fromkeys(BOARDS, "acl"))


def create_results(*cases, cycles=1):
    return {case: {board: Estimate(case, board, 10, 0.75 * cycles, 0.25 * cycles)
                   for board in BOARDS} for case in cases}


GOALS = {"a": create_goal("core", 2, 8), "b<": create_goal("core", 8, 2),
         "unwritten": create_goal("shapes", 1, 1)}
RESULTS = create_results("a", "b<", "no_goal")


def test_means_are_geometric_over_the_cases_with_results_and_goals():
    means = compute_means(RESULTS, GOALS)
    assert list(means) == ["core", "base"]
    assert [means["base"].ratios["pi4"], means["base"].goal] == pytest.approx([4, 4])
    assert "(2 cases) | **4.00×** |" in format_headline(RESULTS, GOALS)


def test_a_peer_is_compared_with_its_case():
    lines = list(format_table(create_results("a") | create_results("a/acl", cycles=3), GOALS))
    assert [line.split()[2:4] for line in lines[2:]] == [["0.750+0.250", "8.00"],
                                                         ["2.250+0.750", "3.00"]]


def test_json_has_an_object_for_each_case_and_board():
    rows = json.loads(format_json(RESULTS))
    assert len(rows) == 12
    assert rows[0] == dict(case="a", board="pi3", instructions=10, compute=0.75, memory=0.25,
                           cycles=1)


def test_markdown_tables():
    assert {line.count("|") for line in format_cases(RESULTS, GOALS).splitlines()} == {8}
    jobs = format_jobs(create_results("canny", cycles=14), {"canny": create_goal("core", 1, 28)},
                       "Job", {"canny": "Canny"})
    assert "| Canny | 9.2 (18.4) |" in jobs


def test_the_chart_is_logarithmic_and_names_stay_text():
    svg = ElementTree.fromstring(draw_chart({"core": [*compute_speedups(RESULTS, GOALS).values()]}))
    labels = {element.text: float(element.get("x"))
              for element in svg if element.tag.endswith("text")}
    dots = [float(element.get("cx")) for element in svg if element.tag.endswith("circle")][4:]
    assert dots == pytest.approx([labels["8×"]] * 4 + [labels["2×"]] * 4, abs=0.5)
    assert labels["8×"] - labels["4×"] == pytest.approx(labels["2×"] - labels["1×"], abs=1)
    assert "b<" in labels


def test_only_the_text_between_markers_changes():
    page = "top\n<!-- bench:x -->\nold\n<!-- /bench:x -->\nend"
    assert replace_section(page, "x", "new") == page.replace("old", "new")
    assert replace_section(page, "y", "new") == page
    with pytest.raises(ModelError):
        replace_section("<!-- bench:x --> the rest of the page", "x", "new")


def test_recording_some_cases_keeps_the_other_rows(tmp_path):
    path, update = tmp_path / "results.tsv", create_results("a", "new", cycles=2)
    write_results(RESULTS, "GCC 12", path)
    update_results(update, "GCC 12", path)
    assert read_results(path) == RESULTS | update
    with pytest.raises(ModelError, match="recorded with GCC 12"):
        update_results(update, "GCC 16", path)


@pytest.mark.parametrize("actual, regression_count", [(1000, 0), (1050, 0), (1051, 1), (10, 0)])
def test_only_an_increase_of_over_five_percent_fails(actual, regression_count):
    assert compare_counts({"a": 1000}, {"a": actual}).regression_count == regression_count


def test_new_and_removed_cases_are_noted():
    notes, regression_count = compare_counts({"old": 1}, {"new": 1})
    assert ([note.split(":")[0] for note in notes], regression_count) == (["old", "new"], 0)


def test_each_goal_holds_the_fastest_recorded_peer():
    peers, goals = read_table(ROOT / "bench/peers.tsv"), read_goals()
    for case, goal in goals.items():
        for board in BOARDS:
            cycles = [float(r["cycles"]) for r in peers if (r["case"], r["board"]) == (case, board)]
            assert goal.peer_cycles[board] == min(cycles), case
    assert restrict_goals(goals, "opencv5")["accumulate_s16"].peer_cycles["pi3"] == 15.344


def test_the_thumbnail_keeps_every_fourth_pixel():
    pixels = bytes(range(10, 10 + 5 * 2 * 3))
    assert create_thumbnail(b"P6\n5 2\n255\n" + pixels) == (
        b"P6\n2 1\n255\n" + pixels[:3] + pixels[12:15])


@needs_plugins
def test_boards_share_a_run_only_where_their_code_is_the_same():
    program, cases = str(BUILD / "bench/fovea-bench"), ["mean_stddev", "memcpy_gray"]
    jobs = plan_jobs(program, [], cases, list(BOARDS), share_runs=True)
    assert [job.boards for job in jobs if "memcpy_gray" in job.cases] == [tuple(BOARDS)]
    shared, separate = (model_cases(program, [], cases, list(BOARDS), x) for x in (True, False))
    for case in cases:
        for board in BOARDS:
            assert shared[case][board][2:] == pytest.approx(separate[case][board][2:], rel=0.02)
