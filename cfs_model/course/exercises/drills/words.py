"""The answers that are words: what their buttons say, and the ways in which people type them."""

from typing import NamedTuple


class Word(NamedTuple):
    label: str
    spellings: str = ""  # besides the word and its label, with commas between them


WORDS = {  # in the order of their buttons
    "yes": Word("Yes", "y, yep, yeah, true, it does, accepted, it finishes"),
    "no": Word("No", "n, nope, false, it does not, it doesn't, rejected, refused, stuck"),
    "Guaranteed": Word("Guaranteed"),
    "Burstable": Word("Burstable"),
    "BestEffort": Word("BestEffort"),
    "admitted": Word("Admitted", "admit, accepted, allowed, ok"),
    "invalid": Word("Invalid", "not valid"),
    "forbidden": Word("Forbidden"),
    "A": Word("Pod A"),
    "B": Word("Pod B"),
    "C": Word("Pod C"),
    "none": Word("No pod", "no, no one, nobody, nothing, neither, none of them"),
    "limit": Word("The container's limit", "its own limit, container limit"),
    "pod": Word(
        "The pod-level limit",
        "its pod's limit, pod limit, the limit of its pod, the limit of the pod",
    ),
    "request": Word("The CPU request", "its request, requests, too small a request"),
    "threads": Word(
        "The number of threads",
        "its threads, thread, worker threads, more threads, too few threads",
    ),
    "likely": Word("Likely", "a likely cause"),
    "possible": Word("Possible", "a possible cause, maybe"),
    "unlikely": Word("Unlikely", "an unlikely cause"),
}
