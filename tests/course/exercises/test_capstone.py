import pytest

from cfs_model import loads
from cfs_model.course import Shop, make


def services(web, reports, replicas=2):
    return [
        make.deployment("web", 2, *web),
        make.deployment("cart", 2, "100m"),
        make.deployment("reports", replicas, *reports),
    ]


def unmet(shop, manifest):
    return [goal.name for goal in shop.score(manifest).goals if not goal.met]


@pytest.mark.parametrize("seed", range(25))
def test_each_shop_is_broken_and_has_more_than_one_repair(seed):
    shop = Shop(seed)
    assert len(unmet(shop, shop.manifest)) == 6
    assert unmet(shop, services(["560m"], ["230m"])) == []
    assert unmet(shop, services(["480m", "3"], ["300m", "1800m"])) == []
    assert unmet(shop, services(["240m"], ["550m"])) == ["fast"]
    assert unmet(shop, services(["1", "1"], ["300m", "1"], replicas=3))[0] == "can roll"


def test_shops_differ_and_a_seed_keeps_its_shop():
    assert len({Shop(seed).manifest for seed in range(30)}) > 20
    pods = make.cluster(*loads(Shop(0).manifest)[:1]).pods()  # as chapter 15 describes it
    assert (pods[0].requests["cpu"].milli, pods[0].limits["cpu"].milli) == (20, 400)


def test_a_scorecard_names_its_shop_first_and_ends_with_the_total():
    lines = str(Shop(7).score(Shop(7).manifest)).splitlines()
    assert (lines[0], lines[-1]) == ("Shop 7:", "0 of 6 goals met.")


def test_no_shortcuts():
    shop = Shop()
    assert "admitted" in unmet(shop, services(["1"], ["500m"])[:2])
    with pytest.raises(ValueError, match="only the Deployments"):
        shop.score([*loads(shop.manifest), make.node("extra", 64)])


@pytest.mark.parametrize(
    ("web", "reports", "goal"),
    [("100m", "10m", "within budget"), ("560m", "0", "within budget"), ("0", "0", "within budget")],
)
def test_a_request_must_cover_the_usage(web, reports, goal):
    assert goal in unmet(Shop(1), services([web], [reports]))


def test_batch_work_may_borrow_but_a_misspelt_field_fails():
    assert unmet(Shop(1), manifest := services(["560m"], ["10m"])) == []
    manifest[0]["spec"]["template"]["spec"]["containers"][0]["resources"]["limit"] = {"cpu": "2"}
    assert unmet(Shop(1), manifest)[0] == "admitted"
