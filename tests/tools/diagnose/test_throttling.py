import re

import pytest

from cfs_model import read_cpu_stat
from cfs_model.tools.cli.text import unwrapped
from tests.support import RECORDINGS

V2 = "usage_usec 900000\nuser_usec 5\nnr_periods 40\nnr_throttled 10\nthrottled_usec 700000\n"
LATER = "usage_usec 2900000\nuser_usec 9\nnr_periods 140\nnr_throttled 60\nthrottled_usec 900000\n"


def prefixed(prefix, text):
    return "".join(f"{prefix}{line}\n" for line in text.splitlines())


def counters(text):
    stat = read_cpu_stat(text)
    return stat.nr_periods, stat.nr_throttled, stat.throttled_usec


@pytest.mark.parametrize(
    "text",
    [
        V2,
        "nr_periods 40\nnr_throttled 10\nthrottled_time 700000000\n",
        f"root@web:/# cat /sys/fs/cgroup/cpu.stat\n{V2}core_sched.force_idle_usec 0\nroot@web:/# ",
        f"$ grep -E 'nr_periods|nr_throttled|throttled_usec' cpu.stat\n{V2}",
        prefixed("/sys/fs/cgroup/cpu.stat:", V2),
        prefixed("    ", V2),
        V2.replace("\n", " "),
        V2.replace("\n", "\r\n").encode("utf-16"),
    ],
)
def test_same_reading(text):
    assert counters(text) == (40, 10, 700_000)


def test_two_readings_give_their_difference():
    assert counters(V2 + LATER) == (100, 50, 200_000)
    assert "in 50.0% of" in words_of(V2 + LATER)


def test_the_output_of_the_chapters_command():
    text = "max 100000\n" + prefixed("cpu.stat:", V2) + "cpu.stat.local:throttled_usec 700000\n"
    text += prefixed("cpu.stat:", LATER) + "cpu.stat.local:throttled_usec 5900000\n"
    text += "cpu.pressure:some avg10=1.00 avg60=37.50 avg300=2.00 total=9\n"
    assert counters(text) == (100, 50, 200_000)
    assert "5 s more throttled time than" in words_of(text)
    assert "37.5% of the time" in words_of(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (LATER + V2, "restart"),
        ("nr_periods 0\nnr_throttled 0\nthrottled_time 0", "No limit, or idle"),
        ("usage_usec 5\nuser_usec 3\nsystem_usec 2", "no CPU controller"),
        ("nr_periods 1\nnr_throttled 4", "inconsistent"),
        ("nr_periods 90\nnr_throttled 0", "Not throttled"),
    ],
)
def test_special_readings_never_end_the_diagnosis(text, words):
    assert words in words_of(text)
    assert "does not show" in words_of(text)


def test_more_throttled_time_than_time():
    # The counters of k0sproject/k0s#4954.
    text = "usage_usec 8099091679 nr_periods 7607 nr_throttled 4174 throttled_usec 3322148518"
    words = words_of(text)
    assert all(
        part in words for part in ["54.9%", "3,322 s, summed over CPUs", "761 s", "10.6 CPUs"]
    )
    assert set(re.findall(r"[\d.]+%", words)) == {"54.9%"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no counters"),
        ("nr_periods 1,234\nnr_throttled 1", "line 1: nr_periods"),
        ("nr_periods 5", "nr_throttled is missing"),
        (V2 + "usage_usec 7", "one reading lacks"),
        (prefixed("a/cpu.stat:", V2) + prefixed("b/cpu.stat:", LATER), "different cgroups"),
        ("x" * 100_001, "limit"),
        (b"\x00\xff", "binary"),
    ],
    ids=range(7),
)
def test_unreadable(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_cpu_stat(text)


@pytest.mark.parametrize(
    ("sample", "blames_the_pod"),
    [("own-limit", False), ("idle", False), ("pod-limit-alone", True), ("pod-limit-shared", True)],
)
def test_real_readings_are_compared_with_a_margin(sample, blames_the_pod):
    text = (RECORDINGS / "kubelet" / "samples" / f"{sample}.txt").read_text()
    assert (" s more throttled time than cpu.stat" in words_of(text)) == blames_the_pod


def words_of(text):
    with unwrapped():
        return str(read_cpu_stat(text))


def whole(kernel="6.12.1", limit="max", throttled=0, local=0, avg60=80.0, waited=48, seconds=None):
    """The output of chapter 12's command, with this growth in seconds."""

    def reading(n):
        stat = f"usage_usec {n * 6_000_000}\nnr_periods {n * 600 * (limit != 'max')}\n"
        stat += f"nr_throttled {n * throttled * 10}\nthrottled_usec {n * throttled * 10**6}"
        timestamp = f"time={1_767_225_600 + n * seconds}\n" if seconds else ""
        return timestamp + (
            f"{prefixed('cpu.stat:', stat)}cpu.stat.local:throttled_usec {n * local * 10**6}\n"
            f"cpu.pressure:some avg10=0.00 avg60={avg60:.2f} avg300=0.00 total={n * waited}000000\n"
            "cpu.pressure:full avg10=0.00 avg60=1.00 avg300=0.00 total=1\n"
        )

    return f"{kernel}\n{limit} 100000\n{reading(1)}{reading(2)}"


@pytest.mark.parametrize(
    ("text", "said", "unsaid"),
    [
        (whole(), "request is too small", "neighbour"),
        (whole(), "no limit of its own", "idle"),
        (whole("7.3.0-rc1"), "Linux 7.3, a neighbour's many threads", "limit throttled"),
        (whole("7.10.2+deb"), "neighbour", "limit throttled"),
        (whole("7.3.0", avg60=1, waited=1), "is low", "neighbour"),
        (whole(avg60=12, seconds=60), "request is too small", "is low"),
        (whole(limit=35000, throttled=40, local=41), "350m", "request is too small"),
        (whole(limit=35000, throttled=4, local=4), "request is too small", "can explain"),
        (whole(limit=35000, throttled=34, local=48), "cannot say where", "spec.resources"),
        (whole(local=45), "pod's limit throttled it.", "request is too small"),
        (whole().replace("\n", " ").removeprefix("6.12.1 "), "its quota is max", "lacks"),
    ],
    ids=lambda _: "",
)
def test_the_other_files_are_used_and_not_asked_for(text, said, unsaid):
    words = words_of(text)
    assert said in words and unsaid not in words and "read cpu." not in words.lower()


@pytest.mark.parametrize(
    ("sample", "said"),
    [
        ("idle", ["1000m", "Not throttled", "almost no throttling", "is low"]),
        ("own-limit", ["200m", "604 of 604", "no limit above", "can explain"]),
        ("pod-limit-alone", ["477 of 604", "27 s more", "can explain"]),
        ("pod-limit-shared", ["4 of 607", "52 s more", "can explain"]),
    ],
)
def test_real_readings_get_a_true_answer(sample, said):
    words = words_of((RECORDINGS / "kubelet" / "samples" / f"{sample}.txt").read_text())
    assert [part for part in said if part not in words] == []
    assert "request is too" not in words and "read cpu." not in words.lower()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"5000 10000\n{V2}", "At 10 ms each, the periods cover 0.4 s"),
        (f"$ cat cpu.max\n50000 100000\n$ cat cpu.stat\n{V2}", "500m"),
        (f"{V2}/sys/fs/cgroup/cpu.max:50000 100000", "500m"),
        (f"$ cat cpu.cfs_quota_us cpu.cfs_period_us cpu.stat\n5000\n10000\n{V2}", "500m"),
        (f"50000 100000\n{V2}90000 100000\n{LATER}", "(?s)not subtracted.*60 of 140.*10 of 40"),
        (f"root@a:/# cat cpu.*\n50000 100000\n{V2}90000 100000\n{LATER}", "(?s)50 of 100.*to 900m"),
        ("50000 100000\nusage_usec 5\nnr_periods 0\nnr_throttled 0", "It was idle"),
        (f"{V2}grep: cpu.stat.local: No such file or directory", "has no cpu.stat.local"),
        (f"5.15.0-1\n{V2}", "has no cpu.stat.local"),
        (f"{V2}memory.pressure:some avg10=1.00 avg60=90.00", "was left out"),
        (f"{V2}$ cat /proc/pressure/cpu\nsome avg10=1.00 avg60=90.00", "was left out"),
        (f"{V2}{LATER}$ cat cpu.stat.local\nthrottled_usec 2900000", "started: .* 2 s more"),
        (V2 + LATER + V2, "10 of 40 .*; 50 of 100 .* reading 2; 10 of 40 .* start to reading 3"),
        (LATER + V2 + LATER, "increase since then.\n\nThrottled in 50 of 100"),
    ],
    ids=lambda _: "",
)
def test_nothing_given_is_dropped(text, said):
    assert re.search(said, words_of(text))


@pytest.mark.parametrize(
    "form",
    [
        "{0}{1}",
        "{1}{0}",
        "$ cat cpu.stat cpu.stat.local\n{0}{1}",
        "$ cat cpu.stat*\n{0}{1}",
        "$ cat cpu.stat.local\n{1}$ cat cpu.stat\n{0}",
        "==> cpu.stat <==\n{0}\n==> cpu.stat.local <==\n{1}",
        "{0}cpu.stat.local:{1}",
    ],
)
def test_cpu_stat_local_is_no_reading(form):
    text = form.format(V2, "throttled_usec 800000\n") + form.format(
        LATER, "throttled_usec 3000000\n"
    )
    assert counters(text) == (100, 50, 200_000)
    assert "2 s more throttled time than" in words_of(text)


CAT = "cat /sys/fs/cgroup/cpu.stat"


@pytest.mark.parametrize(
    ("form", "one", "other"),
    [
        (f"$ kubectl exec {{}} -- {CAT}", "api-0", "api-1"),
        (f"$ k exec -it {{}} -- {CAT}", "cat", "web"),
        (f"$ kubectl exec api -c {{}} -- {CAT}", "app", "proxy"),
        (f"$ kubectl -n {{}} exec api -- {CAT}", "dev", "prod"),
        (f"$ kubectl exec --context={{}} api -- {CAT}", "eu", "us"),
        (f"$ kubectl exec \\\n  {{}} -- {CAT}", "a", "b"),
        ("$ kubectl exec {} -- sh -c '\n  cd /sys/fs/cgroup\n  cat cpu.stat'", "a", "b"),
        (f"$ docker exec {{}} {CAT}", "3f2a", "9b1c"),
        (f"root@{{}}:/# {CAT}", "api-0", "api-1"),
        ("root@node:/sys/fs/cgroup/{}# cat cpu.stat", "a", "b"),
        ("$ cd /sys/fs/cgroup/{}\n$ cat cpu.stat", "a", "b"),
        ("$ cat /sys/fs/cgroup/kubepods/{}/cpu.stat", "a", "a/b"),
        ("==> {}/cpu.stat <==", "a", "b"),
        ("# {}", "api-0", "api-1"),
        ("== {} ==", "web", "cart"),
        ("Reading for {}:", "minio-0", "minio-1"),
        ("Pod {}:", "web", "cart"),
    ],
)
def test_two_cgroups_are_never_subtracted(form, one, other):
    first = f"{form.format(one)}\n{V2}$ sleep 60\n"
    assert counters(f"{first}{form.format(one)}\n{LATER}") == (100, 50, 200_000)
    with pytest.raises(ValueError, match="different cgroups"):
        read_cpu_stat(f"{first}{form.format(other)}\n{LATER}")


@pytest.mark.parametrize(
    "text",
    [
        f"$ for p in a b; do kubectl exec $p -- {CAT}; done\n{V2}{LATER}",
        f"$ cat */cpu.stat\n{V2}{LATER}",
        f"$ cat a/cpu.stat b/cpu.stat\n{V2}{LATER}",
        prefixed("[api-0] ", V2) + prefixed("[api-1] ", LATER),
    ],
    ids=range(4),
)
def test_several_cgroups_at_once(text):
    with pytest.raises(ValueError, match="different cgroups"):
        read_cpu_stat(text)


@pytest.mark.parametrize(
    "text",
    [
        f"$ kubectl exec -it a -- {CAT}\n{V2}$ kubectl exec -n default pod/a -- {CAT}\n{LATER}",
        f"$ for i in 1 2; do kubectl exec a -- {CAT}; sleep 60; done\n{V2}{LATER}",
        f"Before:\n{V2}After:\n{LATER}",
        f"$ cat before.txt\n{V2}$ cat after.txt\n{LATER}",
        f"# reading-1, 2026-01-05\n{V2}# reading-2, one-minute mark\n{LATER}",
        f"$ {CAT} {V2.replace(chr(10), ' ')}\n{LATER}",
        prefixed("cat/cpu.stat:", V2 + LATER),
        prefixed("cat ", V2 + LATER),
        f"\ufeff{V2}\ufeff{LATER}".replace("nr_", "\x1b[01;31m\x1b[Knr_"),
    ],
    ids=range(9),
)
def test_one_cgroup_twice(text):
    assert counters(text) == (100, 50, 200_000)


def test_a_wrong_type_is_named():
    with pytest.raises(TypeError, match="^text must be"):
        read_cpu_stat({"nr_periods": 1})


@pytest.mark.parametrize(
    ("text", "state"),
    [
        # 600 periods are 60 s or more, and 20% of that is 12 s.
        (whole(limit=200000, avg60=35, waited=11), "unlikely"),
        (whole(limit=200000, avg60=35, waited=13), "likely"),
        (whole(limit=200000, avg60=5, waited=13), "unknown"),
        # Without a limit there are no periods, and only the timestamps tell the time.
        (whole(avg60=35, waited=1), "unknown"),
        (whole(avg60=35, waited=0), "unlikely"),
        (whole(avg60=35, waited=1, seconds=60), "unlikely"),
        (whole(avg60=3, waited=1, seconds=2), "likely"),
        (whole(avg60=3, waited=6, seconds=600), "unlikely"),
    ],
    ids=lambda _: "",
)
def test_the_growth_of_the_pressures_total_decides(text, state):
    assert read_cpu_stat(text).causes["node"] == state


def test_timestamps_come_before_the_seconds_that_were_given():
    assert read_cpu_stat(whole(seconds=30), seconds=60).seconds == 30


def test_the_output_for_two_pods_is_not_subtracted():
    with pytest.raises(ValueError, match="different cgroups"):
        read_cpu_stat(whole("web-0 6.12.1") + whole("web-1 6.12.1"))


def scrape(n, container="app", image="app:1", stopped=2):
    labels = f'container="{container}",image="{image}",namespace="shop",pod="web-0"'
    values = {"cfs_periods": 600, "cfs_throttled_periods": 24, "cfs_throttled_seconds": stopped}
    values |= {"usage_seconds": 15, "pressure": 3}
    return "".join(
        f"container_cpu_{name}_total{{{labels}}} {n * value:e} {1767225600000 + 60_000 * n}\n"
        for name, value in values.items()
    ).replace("cpu_pressure", "pressure_cpu_waiting_seconds")


def test_cadvisors_lines_are_the_same_counters():
    others = scrape(1, "", "", 9) + scrape(2, "", "", 9) + scrape(1, "", "pause") + "# HELP x\n"
    stat = read_cpu_stat(scrape(2) + others + scrape(1) + scrape(1))
    assert (stat.nr_periods, stat.nr_throttled, stat.throttled_usec) == (600, 24, 2_000_000)
    assert (stat.seconds, stat.usage_usec, stat.waited_usec) == (60, 15_000_000, 3_000_000)
    assert stat.causes["container"] == stat.causes["pod"] == "likely"


def test_cadvisors_lines_for_two_containers_are_rejected():
    with pytest.raises(ValueError, match="shop/web-0/app, shop/web-0/proxy"):
        read_cpu_stat(scrape(1) + scrape(2, "proxy"))


def test_a_pods_old_throttling_is_not_blamed_after_its_container_restarts():
    def scrape(time, periods):
        counters = [("periods_total", periods, 9000), ("throttled_periods_total", 0, 900)]
        return "".join(
            f'container_cpu_cfs_{name}{{container="{container}",pod="web"}} {value} {time}\n'
            for name, own, pods in [*counters, ("throttled_seconds_total", 0, 90)]
            for container, value in [("app", own), ("", pods)]
        )

    stat = read_cpu_stat(scrape(1760000000000, 8000) + scrape(1760000060000, 400))
    assert stat.causes["pod"] == "unknown"
