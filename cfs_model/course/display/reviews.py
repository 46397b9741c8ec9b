"""Showing a review: a widget under a kernel, and markup in the book."""

from cfs_model.client.arguments import check_count
from cfs_model.course.display.present import present
from cfs_model.course.exercises.incidents.sets import review_of
from cfs_model.course.figures.experiments.static import as_attribute


def review(through: int) -> None:
    """Show incidents to diagnose, whose causes are taught in the chapters up to `through`."""
    check_count("through", through)
    start = {"key": f"review/{through}", "through": through, "first": review_of(through, seed=0)}
    markup = f'<div data-review="{as_attribute(start)}">The incidents need JavaScript.</div>'
    present("review", start, "Incidents to diagnose", lambda _: markup, [f"review/{through}/"])
