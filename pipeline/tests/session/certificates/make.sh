#!/usr/bin/env bash
# Makes the certificates of the tests. They share one key, which guards nothing.
set -euo pipefail
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
touch "$scratch/index"
cat >"$scratch/config" <<CONFIG
[ca]
default_ca = here
[here]
database = $scratch/index
new_certs_dir = $scratch
rand_serial = yes
unique_subject = no
default_md = sha256
copy_extensions = copy
policy = policy
[policy]
commonName = supplied
CONFIG
key() { openssl genpkey -algorithm ec -pkeyopt ec_paramgen_curve:P-256 -out "$1"; }
key site.key
key "$scratch/authority.key"

# NAME COMMON_NAME FIRST_YEAR LAST_YEAR IS_AUTHORITY HOST, and then how it is signed.
certify() {
    openssl req -new -key "${own_key:-site.key}" -subj "/CN=$2" -addext "basicConstraints=CA:$5" \
        ${6:+-addext "subjectAltName=DNS:$6"} -out "$scratch/request"
    openssl ca -batch -notext -config "$scratch/config" -in "$scratch/request" -out "$1.pem" \
        -startdate "${3}0101000000Z" -enddate "${4}0101000000Z" "${@:7}"
}
by_itself=(-selfsign -keyfile site.key)
by_authority=(-cert authority.pem -keyfile "$scratch/authority.key")
own_key=$scratch/authority.key certify authority Authority 2020 2120 TRUE '' -selfsign -keyfile "$scratch/authority.key"
certify issued Shop 2020 2120 FALSE shop.test "${by_authority[@]}"
certify self-signed Shop 2020 2120 FALSE shop.test "${by_itself[@]}"
certify marked bank.test 2020 2120 TRUE shop.test "${by_itself[@]}"
certify common-name shop.test 2020 2120 TRUE '' "${by_itself[@]}"
certify expired Shop 2020 2021 TRUE shop.test "${by_itself[@]}"
certify early Shop 2119 2120 TRUE shop.test "${by_itself[@]}"
