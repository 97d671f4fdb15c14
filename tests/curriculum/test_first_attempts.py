import re
from pathlib import Path

from grader.marking.investigation import Detail
from tests.curriculum.sample_marking import ROOT, Sample, mark_samples


def test_four_first_attempts_in_five_are_shown_their_faulty_line():
    text = Path(__file__).with_name("first_attempts.txt").read_text("utf-8")
    parts = re.split(r"(?m)^## (\w+)$", text)[1:]
    samples = [
        Sample(name, "", "", source) for name, source in zip(parts[::2], parts[1::2], strict=True)
    ]
    missed = []
    for sample, sheet in mark_samples(ROOT, samples, Detail(search_when_named=True)).items():
        assert sheet.score < sheet.max_score, sample.source
        lines = [each.location.text for each in sheet.diagnoses if each.kind == "repair"]
        if not lines or not all(line.endswith("#!") for line in lines):
            missed.append(f"{re.search('.*#!', sample.source)[0].strip()} {lines}")
    print(*missed, sep="\n")
    assert len(samples) == 50
    assert len(missed) <= 10
