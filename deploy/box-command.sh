#!/bin/sh
# `clever-companion` on a box. Under sudo it runs as the game's own user, on the game's own data.
program=/opt/clever-companion/current/bin/clever-companion
[ "$(id -u)" = 0 ] || exec "$program" "$@"
exec runuser -u clever -- env XDG_DATA_HOME=/var/lib LG_WD=/var/lib/clever-companion "$program" "$@"
