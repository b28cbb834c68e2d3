# From the repository's root: docker build -f docs/hosting/Dockerfile -t retick .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 make build && mkdir /empty

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/bin/retick /retick
COPY --from=build --chown=65532:65532 /empty /data
# Without it, the rules of a kept build are compiled again for each old replay.
COPY --from=build --chown=65532:65532 /empty /tmp
USER 65532:65532
VOLUME /data
EXPOSE 8080/tcp 8080/udp
ENTRYPOINT ["/retick", "serve", "--data", "/data", "--listen", ":8080"]
