# Debian, not Alpine: fugashi and numba have no wheels for musl. This stage has a C compiler,
# which eldc needs on arm64.
FROM python:3.11-bookworm AS build

WORKDIR /src
COPY pyproject.toml README.md LICENSE ./
COPY ops/constraints.txt ops/
COPY models models
COPY stream stream
RUN python -m venv /opt/wordtide \
 && /opt/wordtide/bin/pip install --no-cache-dir --constraint ops/constraints.txt '.[aws]'


FROM python:3.11-slim-bookworm

RUN useradd --uid 10001 --create-home wordtide \
 && install --directory --owner wordtide /var/lib/wordtide
COPY --from=build /opt/wordtide /opt/wordtide
ENV PATH=/opt/wordtide/bin:$PATH \
    WORDTIDE_STATE=/var/lib/wordtide \
    WORDTIDE_LISTEN=0.0.0.0:8765
USER 10001

# Proves the installation, and compiles the kernels into the user's cache.
RUN wordtide demo

VOLUME /var/lib/wordtide
EXPOSE 8765
HEALTHCHECK --interval=15s --timeout=5s --start-period=120s \
  CMD ["python", "-c", "import os, sys, http.client as http; port = os.environ['WORDTIDE_LISTEN'].rpartition(':')[2]; own = http.HTTPConnection('127.0.0.1', int(port)); own.request('GET', '/readyz'); sys.exit(own.getresponse().status != 200)"]
ENTRYPOINT ["wordtide"]
CMD ["serve"]
