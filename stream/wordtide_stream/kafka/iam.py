"""Finds the keys and the region for AWS_MSK_IAM, in the places where Amazon's own tools look."""

import os
import re
import threading
from importlib.util import find_spec
from typing import Any

from wordtide import WordtideError
from wordtide_stream.kafka.connecting import UnreachableError

_REGION_IN_ADDRESS = re.compile(r"\.kafka(?:-serverless)?\.([a-z0-9-]+)\.amazonaws\.com")


class Keys:
    """Amazon's credentials. botocore renews temporary keys before they expire."""

    def __init__(self, servers: str) -> None:
        if not find_spec("botocore"):
            raise WordtideError("AWS_MSK_IAM needs botocore: pip install 'wordtide[aws]'")
        self._region = _region(servers)
        self._lock = threading.Lock()
        self._found: Any = None

    def current(self) -> dict[str, str]:
        """Return the arguments of kafka-python's signer."""
        from botocore.exceptions import BotoCoreError, ClientError
        from botocore.session import Session

        try:
            with self._lock:
                found = self._found = self._found or Session().get_credentials()
            keys = found and found.get_frozen_credentials()
        except (BotoCoreError, ClientError, RuntimeError, OSError, ValueError) as error:
            raise UnreachableError(f"cannot get AWS credentials: {error}") from error
        if not keys:
            raise UnreachableError(
                "found no AWS credentials: give this machine or container a role, or set "
                "AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
            )
        return {
            "access_key": keys.access_key,
            "secret_key": keys.secret_key,
            "token": keys.token,
            "region": self._region,
        }

    def discard(self) -> None:
        """Forget the keys that a broker has refused, so that they are looked for again."""
        with self._lock:
            self._found = None


def _region(servers: str) -> str:
    """Return the cluster's region. Its address says so best, as we may run in another."""
    from botocore.exceptions import BotoCoreError
    from botocore.session import Session

    if named := _REGION_IN_ADDRESS.search(servers):
        return named[1]
    try:
        region = os.environ.get("AWS_REGION") or Session().get_config_variable("region")
    except BotoCoreError as error:
        raise WordtideError(f"cannot read the AWS settings: {error}") from error
    if not region:
        raise WordtideError(f"AWS_MSK_IAM needs the region of {servers}: set AWS_REGION")
    return str(region)
