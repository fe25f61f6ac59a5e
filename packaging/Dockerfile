# From the project's root: docker build --file packaging/Dockerfile --tag lifeboat .
FROM debian:12-slim AS build
# Debian 12 has neither GCC 16 nor CMake 4.4. The compiler is to use Debian's C library, not its own.
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates libc6-dev \
    && micromamba create --yes --prefix /opt/gcc --channel conda-forge gxx=16 \
    && micromamba create --yes --prefix /opt/cmake --channel conda-forge cmake=4.4 \
    && ln --symbolic /opt/cmake/bin/cmake /opt/cmake/bin/cpack /usr/local/bin/
ENV CXX="/opt/gcc/bin/g++ --sysroot=/"
WORKDIR /source
COPY . .
RUN scripts/package

FROM debian:12-slim
RUN --mount=from=build,source=/source/build/release,target=/built \
    useradd --system --user-group --uid 999 lifeboat \
    && apt-get update \
    && apt-get install --yes --no-install-recommends /built/lifeboat_*.deb \
    && rm -rf /var/lib/apt/lists/*
USER 999
VOLUME /var/lib/lifeboat
EXPOSE 8181
# It listens beyond loopback, so it starts only with --admin-token-file or --oidc-issuer.
ENV LIFEBOAT_LISTEN=0.0.0.0:8181 LIFEBOAT_DATA_DIR=/var/lib/lifeboat LIFEBOAT_SOFT_DELETE=7d
ENTRYPOINT ["lifeboat"]
CMD ["serve"]
