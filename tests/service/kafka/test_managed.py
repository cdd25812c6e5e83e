"""A real broker of this module's own, which `plugins/` makes as strict as a managed service."""

import json
import shutil
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest
from kafka import errors

import corpus
from broker import Broker, free_port
from harness import Server, Topics, eventually, run
from wordtide import WordtideError
from wordtide_stream.core.rejection import UnavailableError
from wordtide_stream.kafka import settings
from wordtide_stream.kafka.cluster import Cluster
from wordtide_stream.kafka.settings import KafkaSettings

LEARNED = "wordtide_pages_learned_total"
ONE_COPY = ["--replication-factor", 1, "--partitions", 1]
FULL_SIZE = str(17 * 2**20)
EXTENSIONS = {"logicalCluster": "lkc-1", "identityPoolId": "pool-2"}


@pytest.fixture(scope="module")
def broker(can_run_kafka, tmp_path_factory, certificate, iam):
    if not shutil.which("javac"):
        pytest.skip("the broker's plugins need a JDK")
    secure, listener = f"127.0.0.1:{free_port()}", "listener.name.sasl_ssl"
    properties = {
        "create.topic.policy.class.name": "TopicPolicy",
        "default.replication.factor": 3,
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": certificate.as_posix(),
        "sasl.enabled.mechanisms": "OAUTHBEARER,AWS_MSK_IAM",
        f"{listener}.oauthbearer.sasl.server.callback.handler.class": "TokenValidator",
        f"{listener}.oauthbearer.sasl.jaas.config": (
            "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required "
            'unsecuredLoginStringClaim_sub="broker" unsecuredValidatorRequiredScope="kafka";'
        ),
        f"{listener}.oauthbearer.connections.max.reauth.ms": 3_600_000,  # or the token's end
        f"{listener}.aws_msk_iam.sasl.jaas.config": f'IamLogin required url="{iam.url}";',
        f"{listener}.aws_msk_iam.connections.max.reauth.ms": 2_000,
    }
    plugins = sorted(Path(__file__).with_name("plugins").glob("*.java"))
    folder, listeners = tmp_path_factory.mktemp("managed"), {"SASL_SSL": secure}
    with Broker(folder, properties=properties, listeners=listeners, plugins=plugins) as broker:
        broker.secure_address = secure
        yield broker


@pytest.fixture
def pages(tmp_path):
    return corpus.write(tmp_path / "pages.jsonl", corpus.english(5))


def ruled(broker, rules):
    """Return new topics, whose names hold rules for TopicPolicy.java."""
    topics = Topics(broker.address)
    topics.flags[-1] = topics.prefix = f"{rules}.{topics.prefix}"
    return topics


def start(topics, **given):
    """Do what each process does at its start, and return each topic's settings."""
    given = {"replication_factor": 1, **given}
    cluster = Cluster(KafkaSettings(topics.flags[1], topics.prefix, partitions=1, **given))
    with cluster.reachable():
        return {name: topic.configs for name, topic in cluster.topics.items()}


def existing(topics):
    with topics.admin() as admin:
        return [name for name in admin.list_topics() if name.startswith(topics.prefix)]


def warnings(caplog):
    return [record.message for record in caplog.records if record.name.startswith("wordtide")]


@pytest.mark.parametrize("most", [8 * 2**20, 2_097_164])
def test_a_first_start_takes_the_largest_size_allowed_and_says_so_once(broker, caplog, most):
    caplog.set_level("WARNING", "wordtide_stream.kafka.cluster")
    topics = ruled(broker, f"most-{most}.needs-min-insync-replicas")
    for _ in range(2):
        found = start(topics)
    assert {each["max.message.bytes"] for each in found.values()} == {str(most)}
    assert found["log"]["segment.ms"] == str(12 * 3_600_000)
    (said,) = warnings(caplog)
    assert f"max.message.bytes of at most {most:,}" in said


def test_a_broker_that_allows_everything_gets_the_full_size(broker, caplog):
    assert start(ruled(broker, f"most-{FULL_SIZE}"))["log"]["max.message.bytes"] == FULL_SIZE
    assert "max.message.bytes" not in caplog.text


def test_settings_that_may_not_be_set_are_left_to_the_broker(broker, caplog):
    found = start(ruled(broker, "most-8388608.fixed-segment-ms.fixed-min-insync-replicas"))["log"]
    assert (found["max.message.bytes"], found["retention.ms"]) == ("8388608", "1209600000")
    assert "refused our min.insync.replicas and segment.ms," in caplog.text
    assert start(ruled(broker, "fixed-max-message-bytes"))["log"]["max.message.bytes"] == "1048588"
    assert "refused our max.message.bytes," in caplog.text


def test_a_size_that_was_given_for_one_topic_is_kept_while_the_others_are_lowered(broker):
    given = {"log": {"max.message.bytes": "500000"}}
    found = start(ruled(broker, "most-900000.fixed-segment-ms"), topic_configs=given)
    assert [found[name]["max.message.bytes"] for name in ("log", "pages")] == ["500000", "900000"]


@pytest.mark.parametrize(
    ("rules", "given", "cause"),
    [
        ("most-900000", {"topic_configs": {"log": {"max.message.bytes": "900001"}}}, "so large"),
        ("fixed-min-insync-replicas", {"min_insync_replicas": 1}, "may not be set"),
        ("most-900000.week", {}, r"\.log: Keep a week at most"),
    ],
)
def test_what_the_user_gave_and_retention_are_never_given_up(broker, rules, given, cause):
    topics = ruled(broker, rules)
    with pytest.raises(WordtideError, match=f"cannot create .*{cause}.*--topic-config") as caught:
        start(topics, **given)
    assert caught.type is WordtideError  # not one to try again after
    assert not existing(topics)


def test_processes_that_start_together_agree_on_the_size(broker):
    topics, found = ruled(broker, "most-900000"), []
    starts = [threading.Timer(n / 10, lambda: found.append(start(topics))) for n in range(4)]
    for action in (threading.Thread.start, threading.Thread.join):
        list(map(action, starts))
    sizes = [{each["max.message.bytes"] for each in configs.values()} for configs in found]
    assert sizes == [{"900000"}] * 4


def test_a_first_start_waits_for_the_brokers_that_are_yet_to_come(broker):
    topics = Topics(broker.address)
    with pytest.raises(UnavailableError, match=r"is 3, but it has only 1 .*--replication-factor"):
        start(topics, replication_factor=None)
    assert not existing(topics)
    start(topics)
    assert "log" in start(topics, replication_factor=None)


def test_pages_over_a_lowered_limit_are_refused_and_the_others_are_learned(broker, tmp_path):
    def page(size):
        return {"id": size, "lang": "en", "text": ("A long page. " * size)[:size]}

    topics, small = ruled(broker, "most-100000"), corpus.english(600)  # together, past the limit
    with Server(tmp_path / "state", *topics.flags, *ONE_COPY, "--role", "ingest") as server:
        status, refusal = server.wait_until_ready().post("pages", page(100_000))
        assert (status, refusal["reason"]) == (413, "too_large")
        file = corpus.write(tmp_path / "pages.jsonl", [page(100_000), page(98_000), *small])
        assert "max.message.bytes" in run("feed", *topics.flags, file).stderr
        topics.send("pages", page(99_850))  # This one fits, but the record made of it does not.
        topics.send("pages", page(50))
        ids = [98_000, *(each["id"] for each in small), 50]
        assert [str(record["id"]) for record in topics.values("log", 602)] == list(map(str, ids))
        (rejected,) = topics.values("rejected", 1)
        assert rejected["reason"] == "too_large"
        assert topics.values("pages", 603)[rejected["source"]["offset"]] == page(99_850)
        server.stop()
    assert server.log.count("max.message.bytes of at most 100,000") == 1


def secured(broker, certificate, mechanism, oauth=None):
    security = {
        "security_protocol": "SASL_SSL",
        "ssl_cafile": str(certificate),
        "sasl_mechanism": mechanism,
        "bootstrap_timeout_ms": 1_500,  # A refusal is raised only once this has passed.
    }
    return Cluster(KafkaSettings(broker.secure_address, security=security, oauth=oauth))


def oauth_client(endpoint, scope="kafka", extensions=EXTENSIONS):
    return settings.OAuthClient(endpoint.url, endpoint.id, endpoint.secret, scope, extensions)


def connected(cluster):
    """Return an admin client. A busy machine may need more than one short attempt."""

    def attempt():
        try:
            return cluster.admin()
        except UnavailableError:
            return None

    return closing(eventually(attempt, "a connection", 30))


def test_oauth_outlasts_its_tokens_and_its_endpoint_and_keeps_its_secrets(
    broker, certificate, endpoint, pages, tmp_path
):
    topics, endpoint.seconds = Topics(broker.address), 4
    flags = ["--kafka", broker.secure_address, "--topic-prefix", topics.prefix, *ONE_COPY]
    env = {
        "WORDTIDE_KAFKA_PROTOCOL": "SASL_SSL",
        "WORDTIDE_KAFKA_CA_FILE": str(certificate),
        "WORDTIDE_KAFKA_MECHANISM": "oauthbearer",
        "WORDTIDE_KAFKA_OAUTH_URL": endpoint.url,
        "WORDTIDE_KAFKA_OAUTH_CLIENT_ID": endpoint.id,
        "WORDTIDE_KAFKA_OAUTH_CLIENT_SECRET": endpoint.secret,
        "WORDTIDE_KAFKA_OAUTH_SCOPE": "other kafka",
        "WORDTIDE_KAFKA_OAUTH_EXTENSION": "logicalCluster=lkc-1,identityPoolId=pool-2",
    }
    with Server(tmp_path / "state", *flags, "--blank", "--verbose", env=env) as server:
        run("feed", *flags, pages, env=env)
        server.wait_for_metric(LEARNED, 5)

        endpoint.reply = 503, "down for repairs"
        topics.send("pages", *corpus.english(5, seed=1))
        eventually(lambda: "answered 503" in server.request("/readyz")[1], "the cause to be shown")
        topics.send("pages", *corpus.english(5, seed=2))
        endpoint.reply, endpoint.seconds = None, 3_600
        server.wait_until_ready().wait_for_metric(LEARNED, 15)
        assert len(topics.values("log", 15)) == 15
        shown = server.request("/metrics")[1] + server.request("/v1/status")[1]
        server.stop()
    assert "Authenticated via SASL / OAuth" in server.log
    assert not [each for each in ("s3cret", *endpoint.granted) if each in shown + server.log]


def test_an_open_connection_renews_its_token_and_no_request_fails(broker, certificate, endpoint):
    endpoint.seconds = 3
    with connected(secured(broker, certificate, "OAUTHBEARER", oauth_client(endpoint))) as admin:
        while len(endpoint.granted) < 3:
            assert admin.describe_cluster()["brokers"]
            time.sleep(0.05)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [({"scope": "other"}, "insufficient_scope"), ({"extensions": {}}, "logicalCluster")],
)
def test_a_token_that_the_broker_refuses_is_final(broker, certificate, endpoint, wrong, cause):
    cluster = secured(broker, certificate, "OAUTHBEARER", oauth_client(endpoint, **wrong))
    with pytest.raises(WordtideError, match=f"refused our login.*{cause}") as caught:
        connected(cluster)
    assert not isinstance(caught.value, UnavailableError)


def test_a_mechanism_that_the_broker_lacks_is_named(broker, certificate):
    with pytest.raises(WordtideError, match="does not offer PLAIN: check --kafka-mechanism"):
        connected(secured(broker, certificate, "PLAIN"))


def test_iam_signs_as_amazon_does(broker, certificate, iam, pages):
    topics = Topics(broker.address)
    flags = ["--kafka", broker.secure_address, "--topic-prefix", topics.prefix, *ONE_COPY]
    flags += ["--kafka-protocol", "SASL_SSL", "--kafka-mechanism", "AWS_MSK_IAM"]
    env = {"AWS_REGION": iam.region, **iam.issue("FEEDER")}
    run("feed", *flags, "--kafka-ca-file", certificate, pages, env=env)
    assert topics.values("pages", 5) == list(map(json.loads, pages.read_text().splitlines()))


def test_iam_keys_are_kept_until_refused_and_then_looked_for_again(
    broker, certificate, iam, monkeypatch
):
    def use(variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    use({"AWS_DEFAULT_REGION": iam.region, **iam.issue("FIRST")})
    cluster = secured(broker, certificate, "AWS_MSK_IAM")
    with connected(cluster) as admin:
        admin.describe_cluster()
        use(iam.issue("SECOND"))  # The broker would close a connection that changed to these.
        logins = len(iam.accepted)
        eventually(lambda: admin.describe_cluster() and len(iam.accepted) > logins, "a new login")
        assert "SECOND" not in iam.accepted

    del iam.keys["FIRST"]
    with connected(cluster):
        assert iam.accepted[-1] == "SECOND"

    use({"AWS_SECRET_ACCESS_KEY": "mistyped"})
    with pytest.raises(WordtideError, match=r"refused our login: Access denied"):
        connected(secured(broker, certificate, "AWS_MSK_IAM"))


def test_a_login_that_fails_on_an_open_connection_is_tried_again(broker):
    topics = Topics(broker.address)
    cluster = Cluster(KafkaSettings(broker.address, topics.prefix, 1, replication_factor=1))
    with pytest.raises(UnavailableError), cluster.reachable():
        raise errors.SaslAuthenticationFailedError("Cannot change principals")
