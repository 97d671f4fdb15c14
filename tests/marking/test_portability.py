import subprocess
import sys

PRACTICE_MARKING = """
import sys
sys.modules.update(dict.fromkeys(["pytest", "subprocess", "socket", "threading"]))
import grader.course.handout, grader.marking.marker, grader.submission.choosing
"""


def test_practice_marking_and_diagnosis_need_nothing_that_a_browser_lacks():
    subprocess.run([sys.executable, "-c", PRACTICE_MARKING], check=True)
