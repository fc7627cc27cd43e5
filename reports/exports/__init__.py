"""A run for other programs: JUnit XML, a Markdown job summary, CSV and badges."""

from ..history import History
from .badges import badges
from .junit import junit
from .markdown import job_summary
from .sheets import sheets


def exports(history: History) -> dict[str, str]:
    """Each file's text, by its path in the site."""
    tables = history.latest
    return {
        "junit.xml": junit(tables),
        "summary.md": job_summary(history),
        **sheets(history),
        **badges(tables.run),
    }
