# See "In a container" in docs/operating.md.
name: pbem
services:
  pbem:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    init: true
    stop_grace_period: 30s
    volumes:
      # It must belong to the user 10001.
      - /var/lib/pbem:/var/lib/pbem
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
