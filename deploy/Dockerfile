# From the top of the checkout: docker build -f deploy/Dockerfile -t pbem .
FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY pbem pbem
COPY grammar grammar
COPY rules rules
COPY templates templates
RUN python -m venv /opt/pbem \
    && /opt/pbem/bin/pip install --no-cache-dir --constraint constraints.txt '.[postgresql]'

FROM python:3.11-slim
RUN useradd --uid 10001 --home-dir /var/lib/pbem --no-create-home pbem \
    && install -d -o pbem -g pbem -m 700 /var/lib/pbem
COPY --from=build /opt/pbem /opt/pbem
ENV PATH=/opt/pbem/bin:$PATH PBEM_HOME=/var/lib/pbem MALLOC_ARENA_MAX=1
USER 10001
VOLUME /var/lib/pbem
HEALTHCHECK --interval=5m CMD pbem status >/dev/null || exit 1
ENTRYPOINT ["pbem"]
CMD ["serve"]
