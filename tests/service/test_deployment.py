"""Checks the Dockerfile and the compose file as far as can be done without a Docker engine."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from broker import free_port
from harness import PATIENCE, Server, environment, eventually
from streams import Source, dated

ROOT = Path(__file__).parents[2]
OPS = ROOT / "ops"


def instructions(dockerfile):
    """Return a Dockerfile's instructions as (keyword, rest) pairs."""
    lines = dockerfile.replace("\\\n", " ").splitlines()
    return [line.split(maxsplit=1) for line in lines if line and not line.startswith("#")]


@pytest.fixture(scope="module")
def compose():
    for command in ["docker", "compose"], ["docker-compose"]:
        if shutil.which(command[0]):
            version = subprocess.run([*command, "version"], capture_output=True, text=True)
            if "Docker Compose version" in version.stdout:  # the first version spells it otherwise
                return [*command, "--file", OPS / "compose.yaml", "config", "--format", "json"]
    pytest.skip("needs Docker Compose 2 or later")


@pytest.fixture(scope="module")
def services(compose):
    shell = environment(WORDTIDE_TOKEN="secret", WORDTIDE_PARTITIONS="2", WORDTIDE_LANGUAGES="en")
    shell["WORDTIDE_READ_TOKEN"] = "see"
    config = subprocess.check_output(compose, env=shell)
    return json.loads(config)["services"]


def test_compose_asks_for_a_token(compose):
    done = subprocess.run(compose, env=environment(), capture_output=True, text=True)
    assert done.returncode != 0
    assert "WORDTIDE_TOKEN" in done.stderr


def test_every_port_is_on_loopback(services):
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    assert len({port["published"] for port in ports}) == len(ports)


def test_grafana_calls_nobody_by_itself(services):
    given = services["grafana"]["environment"]
    checks = ["REPORTING_ENABLED", "CHECK_FOR_UPDATES", "CHECK_FOR_PLUGIN_UPDATES"]
    downloads = ["PREINSTALL_DISABLED", "PUBLIC_KEY_RETRIEVAL_DISABLED"]
    assert {given.get(f"GF_ANALYTICS_{name}") for name in checks} == {"false"}
    assert {given.get(f"GF_PLUGINS_{name}") for name in downloads} == {"true"}


def test_the_services_name_each_other_and_files_that_exist(services):
    mounts = [mount for service in services.values() for mount in service.get("volumes", [])]
    assert all(Path(mount["source"]).exists() for mount in mounts if mount["type"] == "bind")
    assert len({mount["source"] for mount in mounts}) == len(mounts)  # no two share a state

    ours = {name: service for name, service in services.items() if "build" in service}
    listeners = services["kafka"]["environment"]["KAFKA_ADVERTISED_LISTENERS"]
    assert all(service["environment"]["WORDTIDE_KAFKA"] in listeners for service in ours.values())

    [job] = yaml.safe_load((OPS / "prometheus/prometheus.yml").read_text())["scrape_configs"]
    fixed = {target.removesuffix(":8765") for target in job["static_configs"][0]["targets"]}
    assert fixed | set(job["dns_sd_configs"][0]["names"]) == ours.keys()

    sources = (OPS / "grafana/provisioning/datasources/prometheus.yaml").read_text()
    [source] = yaml.safe_load(sources)["datasources"]
    panels = json.loads((OPS / "grafana/dashboards/wordtide.json").read_text())["panels"]
    assert {panel["datasource"]["uid"] for panel in panels if "targets" in panel} == {source["uid"]}


def test_the_composed_commands_work_together(services, topics, tmp_path):
    def started(name):
        verb, *arguments = services[name]["command"]
        assert verb == "serve"
        assert services[name]["ports"][0]["target"] == 8765
        variables = {key: value for key, value in services[name]["environment"].items() if value}
        variables["WORDTIDE_KAFKA"] = topics.flags[1]
        return Server(tmp_path / name, *arguments, *topics.flags[2:], env=variables)

    with started("ingest-http") as ingest, started("replica-1") as replica:
        ingest.wait_until_ready()
        topics.send("pages", *dated(Source(1).pages(5, "in Zorblax")))
        replica.wait_for_metric("wordtide_pages_learned_total", 5)
        asked, reader = {"text": "we met in zorblax", "lang": "en"}, {"Authorization": "Bearer see"}
        _, result = replica.post("truecase", asked, reader)
        assert result["text"] == "We met in Zorblax"

        german, token = {"lang": "de", "text": "Ein Zug."}, {"Authorization": "Bearer secret"}
        assert ingest.post("pages", german, token)[1]["skipped"] == "other_language"
    with topics.admin() as admin:
        assert len(admin.describe_topics([f"{topics.prefix}pages"])[0]["partitions"]) == 2


def cached(output):
    """Return the kernels that numba says it saved or loaded. The tests share one cache of them."""
    return set(re.findall(r"\[cache\] data .*\.(\w+)-(.*)\.nbc", output))


@pytest.mark.skipif(not os.environ.get("CI"), reason="installs everything anew: set CI=1 to run it")
def test_the_dockerfiles_commands_install_and_start_the_service(tmp_path):
    """Follows it with its folders moved into a scratch one and its port to loopback."""
    dockerfile = (ROOT / "Dockerfile").read_text()
    for path in "/opt/wordtide", "/var/lib/wordtide":
        dockerfile = dockerfile.replace(path, f"{tmp_path}{path}")
    steps = instructions(dockerfile.replace("0.0.0.0:8765", f"127.0.0.1:{free_port()}"))
    source = tmp_path / "src"
    allowed = (ROOT / ".dockerignore").read_text().split()
    env = environment(WORDTIDE_TOKEN="secret", NUMBA_DEBUG_CACHE="1", PIP_NO_COMPILE="0")
    built = ""
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"

    for keyword, rest in steps:
        if keyword == "COPY" and rest.startswith("--from"):
            shutil.rmtree(source)  # the second stage has only the installation
            source.mkdir()
        elif keyword == "COPY":
            *names, target = rest.split()
            (source / target).mkdir(parents=True, exist_ok=True)
            for name in names:
                assert f"!{name}" in allowed
                if (ROOT / name).is_dir():
                    shutil.copytree(ROOT / name, source / target, dirs_exist_ok=True)
                else:
                    shutil.copy(ROOT / name, source / target)
        elif keyword == "ENV":
            settings = shlex.split(rest.replace("$PATH", os.defpath))
            env |= dict(setting.split("=", 1) for setting in settings)
        elif keyword == "RUN" and not rest.startswith("useradd"):
            built += subprocess.check_output(rest, shell=True, cwd=source, env=env, text=True)

    last = dict(steps)
    code = "".join(path.read_text("utf-8") for path in (ROOT / "models").rglob("*.py"))
    kernels = set(re.findall(r"^@entry\ndef (\w+)", code, re.MULTILINE))
    assert kernels
    assert kernels <= {name for name, _ in cached(built)}
    assert last["USER"] not in ("0", "root")
    assert last["VOLUME"] == env["WORDTIDE_STATE"]

    def healthy():
        check = json.loads(last["HEALTHCHECK"].partition("CMD")[2])
        return subprocess.run(check, env=env, capture_output=True).returncode == 0

    assert not healthy()
    command = json.loads(last["ENTRYPOINT"]) + json.loads(last["CMD"])
    service = subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True)
    try:
        eventually(healthy, "the health check to pass")
        service.send_signal(signal.SIGTERM)
        assert service.wait(PATIENCE) == 0
    finally:
        service.kill()
    started = cached(service.communicate()[0])
    assert started
    assert started <= cached(built), "a kernel was left to be compiled at the start"
