set -euo pipefail
exec 2>&1
export PASSWORD=secret OUT_DIR=.
# A request for any other host stops at the test's own server.
export ALL_PROXY=$SITE NO_PROXY=127.0.0.1

scrapec() {
    case "$*" in
        # These need minutes or a database server, so their options are only parsed.
        build\ * | *postgres://*) "$PROGRAM" "$@" --help >/dev/null ;;
        crawl\ *) "$PROGRAM" "$@" --delay 0 ;;
        *) "$PROGRAM" "$@" ;;
    esac
}

# A built program takes the same options as `scrapec`, with a stem in place of the file.
./extract() { scrapec "$1" "$3.smark" "${@:4}"; }

# What installs, builds, times or starts servers is left to the rest of CI.
for tool in cargo apt-get pip spark-submit .ci/databases; do
    eval "$tool() { :; }"
done
