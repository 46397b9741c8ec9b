"""How the model is shown: experiments, plots, tables and exercises.

The names in `__all__` are the interface. The modules behind them are internal.
"""

from cfs_model.course import make, plot, project
from cfs_model.course.data.recordings import recorded_hpa, recording
from cfs_model.course.data.service_runs import recorded_service
from cfs_model.course.display.boxes import box, paste_box
from cfs_model.course.display.drills import practice
from cfs_model.course.display.hand_in import hand_in, your_answer
from cfs_model.course.display.playground import playground
from cfs_model.course.display.predictions import predict
from cfs_model.course.display.reviews import review
from cfs_model.course.display.scenes import scene
from cfs_model.course.exercises.capstone import Shop
from cfs_model.course.exercises.checks import check, show_source
from cfs_model.course.exercises.platform.task import Platform
from cfs_model.course.exercises.project.cgroup import SimpleCgroup
from cfs_model.course.figures.controls import Choice, Slider
from cfs_model.course.figures.experiments.showing import explore, show
from cfs_model.course.figures.tables import table
from cfs_model.tools.measure.measurement import recorded_run

__all__ = [
    "Choice",
    "Platform",
    "Shop",
    "SimpleCgroup",
    "Slider",
    "box",
    "check",
    "explore",
    "hand_in",
    "make",
    "paste_box",
    "playground",
    "plot",
    "practice",
    "predict",
    "project",
    "recorded_hpa",
    "recorded_run",
    "recorded_service",
    "recording",
    "review",
    "scene",
    "show",
    "show_source",
    "table",
    "your_answer",
]
