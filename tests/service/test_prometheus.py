"""Checks ops/prometheus and ops/grafana with a real Prometheus, which scrapes a real service."""

import json
import re
import shutil
import subprocess
import urllib.parse
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from broker import free_port
from harness import Server, eventually
from streams import SPOKEN_JAPANESE, Source, dated, japanese

pytestmark = pytest.mark.skipif(
    not (shutil.which("prometheus") and shutil.which("promtool")),
    reason="needs prometheus and promtool",
)

ROOT = Path(__file__).parents[2]
OPS = ROOT / "ops" / "prometheus"
DASHBOARD = json.loads((ROOT / "ops/grafana/dashboards/wordtide.json").read_text())
RULES = yaml.safe_load((OPS / "rules.yml").read_text())["groups"][0]["rules"]
QUERIES = [
    *(target["expr"] for panel in DASHBOARD["panels"] for target in panel.get("targets", [])),
    *(annotation["expr"] for annotation in DASHBOARD["annotations"]["list"]),
    *(rule["expr"] for rule in RULES),
    *(rule["record"] for rule in RULES if "record" in rule),
]


def promtool(*arguments, stdin=None):
    done = subprocess.run(["promtool", *arguments], input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def ask(server):
    assert server.post("truecase", {"text": "we met in lisbon", "lang": "en"})[0] == 200
    assert server.post("choose", {"text": SPOKEN_JAPANESE})[0] == 200
    correction = {"heard": "core vex", "name": "QuorVex", "lang": "en"}
    assert server.post("feeds/studio/corrections", correction)[0] == 202
    assert server.post("feeds/studio?lang=en", {"text": "ask core vex", "close": True})[1]["mended"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A service that has seen a little of everything."""
    with Server(tmp_path_factory.mktemp("scraped") / "state", "--blank") as server:
        server.wait_until_ready()
        pages = dated(Source(1).pages(20)) + japanese(10)
        for page in [*pages, pages[0], b"not JSON"]:
            server.post("pages", page)
        server.wait_for_metric("wordtide_pages_skipped_total", 1)
        ask(server)
        yield server


@contextmanager
def running_prometheus(folder, target):
    """Run the project's own configuration, but faster and with one target. Give its address."""
    config = yaml.safe_load((OPS / "prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "500ms", "evaluation_interval": "500ms"}
    config["rule_files"] = [str(OPS / name) for name in config["rule_files"]]
    [job] = config["scrape_configs"]
    job |= {"static_configs": [{"targets": [target]}], "dns_sd_configs": []}
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    address = f"127.0.0.1:{free_port()}"
    flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", "--log.level=warn"]
    with subprocess.Popen(
        ["prometheus", *flags, f"--web.listen-address={address}"], cwd=folder
    ) as p:
        try:
            yield address
        finally:
            p.kill()


@pytest.fixture(scope="module")
def query(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prometheus")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with running_prometheus(folder, server.url.removeprefix("http://")) as address:

        def query(expression):
            url = f"http://{address}/api/v1/query?{urllib.parse.urlencode({'query': expression})}"
            with direct.open(url) as response:
                series = json.load(response)["data"]["result"]
            return [float(each["value"][1]) for each in series if each["value"][1] != "NaN"]

        def scraped():
            try:
                return query("wordtide_ready")
            except OSError:  # it is still starting
                return False

        eventually(scraped, "the first scrape")
        ask(server)  # rates need a counter to move between scrapes
        yield query


def test_the_configuration_is_valid():
    promtool("check", "config", OPS / "prometheus.yml")


def test_every_alert_fires_when_it_should_and_only_then():
    promtool("test", "rules", OPS / "rules_test.yml")
    tests = yaml.safe_load((OPS / "rules_test.yml").read_text())["tests"]
    cases = [case for test in tests for case in test["alert_rule_test"]]
    fired = {case["alertname"] for case in cases if case["exp_alerts"]}
    assert fired == {rule["alert"] for rule in RULES if "alert" in rule}


def test_metrics_follow_the_conventions(server):
    done = promtool("check", "metrics", stdin=server.request("/metrics")[1])
    assert done.stdout + done.stderr == ""


def test_no_label_holds_a_word_or_a_topic(server):
    families = text_string_to_metric_families(server.request("/metrics")[1])
    labels = [sample.labels for family in families for sample in family.samples]
    closed = {"lang", "model", "style", "kind", "le", "source", "reason", "topic", "status", "role"}
    assert {name for each in labels for name in each} == closed | {"origin"}
    assert {each["topic"] for each in labels if "topic" in each} == {"log"}


def test_the_manual_lists_every_metric_and_alert(server):
    served = set(re.findall(r"^# TYPE (wordtide_\w+)", server.request("/metrics")[1], re.MULTILINE))
    manual = (ROOT / "docs" / "metrics.md").read_text("utf-8")
    first_cells = re.findall(r"^\| (`wordtide_[^|]+)", manual, re.MULTILINE)
    assert set(re.findall(r"`(\w+)`", " ".join(first_cells))) == served
    alerts = {rule["alert"] for rule in RULES if "alert" in rule}
    assert set(re.findall(r"^\| `(Wordtide\w+)", manual, re.MULTILINE)) == alerts


@pytest.mark.parametrize("expression", QUERIES)
def test_every_query_has_data(query, expression):
    # A healthy service is under its thresholds, so it is the measure that must have data.
    measure = re.sub(r" [<>] [\d.]+$", "", expression)
    measure = measure.replace("$lang", ".*").replace("$__rate_interval", "1m")
    assert eventually(lambda: query(measure), measure, seconds=15)


def test_the_dashboard_can_list_its_languages(query):
    [variable] = DASHBOARD["templating"]["list"]
    metric, label = re.fullmatch(r"label_values\((\w+), (\w+)\)", variable["query"]).groups()
    assert len(query(f"count by ({label}) ({metric})")) == 2
