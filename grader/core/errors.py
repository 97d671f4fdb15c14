"""The faults that a user is told about in words, with no traceback."""


class GraderError(Exception):
    """Stops a command with exit code 2. The message names the file, the cause and the fix."""


class CourseError(GraderError):
    """The course is at fault, so no student may be marked down for it."""


class SubmissionError(GraderError):
    """One submission cannot be opened. The rest of the class is still marked."""


class SandboxError(ChildProcessError):
    """The sandbox failed through no act of the student's, so nothing may be marked from it."""
