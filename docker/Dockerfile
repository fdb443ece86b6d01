FROM python:3.11-slim-bookworm AS install
WORKDIR /source
COPY constraints.txt .
RUN pip install --no-cache-dir --constraint constraints.txt uv && python -m venv /opt/conceptatlas
COPY pyproject.toml README.md LICENSE ./
COPY api api
COPY platform platform
COPY ml ml
COPY graphdb graphdb
RUN uv pip install --no-cache --compile-bytecode --python /opt/conceptatlas/bin/python \
    --torch-backend cpu --constraint constraints.txt .

FROM python:3.11-slim-bookworm
# New volumes take their owner from these folders.
RUN useradd --create-home --uid 10001 atlas \
    && install -d -o atlas -g atlas /atlas /home/atlas/.cache
COPY --from=install /opt/conceptatlas /opt/conceptatlas
ENV PATH=/opt/conceptatlas/bin:$PATH CONCEPTATLAS_ATLAS=/atlas
USER atlas
WORKDIR /home/atlas
ENTRYPOINT ["conceptatlas"]
CMD ["--help"]
