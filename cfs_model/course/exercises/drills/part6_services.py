"""Drills for chapter 19: how long the pauses are, and whether they hurt."""

from cfs_model.course.exercises.drills.problem import Dice, Drill, Problem
from cfs_model.course.exercises.drills.units import MS
from cfs_model.tools.diagnose.readings import read_cpu_stat
from cfs_model.tools.diagnose.throttling import CpuStat


def a_minute(throttled: int, pause_ms: float) -> tuple[str, CpuStat]:
    """The increase of a container's counters, in words and as the tool reads it."""
    usec = round(1000 * throttled * pause_ms)
    reading = "nr_periods {} nr_throttled {} throttled_usec {}\n".format
    words = (
        "In one minute, a container's nr_periods grows by 600, its nr_throttled by "
        f"{throttled}, and its throttled_usec by {usec}."
    )
    return words, read_cpu_stat(reading(0, 0, 0) + reading(600, throttled, usec))


def length_of_a_pause(dice: Dice) -> Problem:
    throttled, pause_ms = dice.step(10, 60, 5), dice.step(15, 95, 5)
    words, stat = a_minute(throttled, pause_ms)
    total_ms = throttled * pause_ms
    return Problem(
        f"{words} On average, how long is the pause in a throttled period, summed over CPUs?",
        (stat.throttled_usec or 0) / 1000 / stat.nr_throttled,
        [f"The throttled time is {total_ms} ms, and {throttled} throttled periods share it."],
        pause_ms,
        [
            (total_ms / 600, "Divide by the throttled periods only, and not by all periods."),
            (total_ms, "That is the total of all the pauses. Divide it by their number."),
        ],
        MS,
    )


def does_the_limit_hurt(dice: Dice) -> Problem:
    percent, pause_ms, worked, reason = dice.pick(
        (dice.step(2, 4), dice.step(60, 95, 5), "likely", "long, and in at least 1% of periods"),
        (
            dice.step(12, 20),
            dice.step(4, 12),
            "possible",
            "neither long nor very short, and add up to under 3 ms in the average period",
        ),
        (
            dice.step(6, 9),
            dice.step(1, 8) / 10,
            "unlikely",
            "under 1 ms, and in under 10% of periods",
        ),
    )
    words, stat = a_minute(6 * percent, pause_ms)
    return Problem(
        f"{words} Is its CPU limit a likely, a possible or an unlikely cause of high latency?",
        stat.causes["container"],
        [
            f"It is throttled in {percent}% of periods, with pauses of {pause_ms:g} ms. "
            f"These pauses are {reason}."
        ],
        worked,
        [
            ("likely", "The percentage alone does not decide. Calculate how long each pause is."),
            ("possible", "The length of these pauses is enough to decide. Calculate it."),
            ("unlikely", "Only pauses of under 1 ms rule out the limit, however rare they are."),
        ],
    )


DRILLS = (
    Drill(
        19,
        "The length of a pause",
        "throttled_usec is in microseconds. How many periods had a pause?",
        length_of_a_pause,
    ),
    Drill(
        19,
        "Does the limit hurt?",
        "Calculate the percentage of throttled periods and the length of a pause. "
        "Then use the rule from chapter 12.",
        does_the_limit_hurt,
    ),
)
