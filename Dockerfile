# docker build -t sayso .
# docker run -d -p 127.0.0.1:7297:7297 -v sayso:/data -e SAYSO_BASE_URL=https://ask.example.org sayso

FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH VERSION
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags "-s -w -X sayso/app.version=$VERSION" -o /image/usr/bin/sayso .
RUN install -D -m 0644 /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ca-certificates.crt \
 && install -d -m 0700 -o 65532 -g 65532 /image/data \
 && install -d -m 1777 /image/tmp

FROM scratch
COPY --from=build /image/ /
USER 65532:65532
ENV PATH=/usr/bin SAYSO_DATA_DIR=/data SAYSO_LISTEN=:7297
VOLUME /data
EXPOSE 7297
HEALTHCHECK --interval=30s --timeout=10s --start-period=10s CMD ["sayso", "healthcheck"]
ENTRYPOINT ["sayso"]
CMD ["serve"]
