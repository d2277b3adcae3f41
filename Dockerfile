FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
ARG VERSION=devel
RUN mkdir -p /out/data && CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -o /out/mcpctl \
    -ldflags "-s -w -X $(go list -m)/internal/version.release=$VERSION" ./cmd/mcpctl

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /usr/local/go/lib/time/zoneinfo.zip /zoneinfo.zip
COPY --from=build /out/mcpctl /usr/local/bin/mcpctl
# A new volume takes its owner from this folder.
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
# The copies of the shop and SQLite's temporary files need a place, and there is no /tmp.
ENV XDG_DATA_HOME=/data TMPDIR=/data ZONEINFO=/zoneinfo.zip
VOLUME /data
EXPOSE 8081
ENTRYPOINT ["/usr/local/bin/mcpctl"]
CMD ["--help"]
