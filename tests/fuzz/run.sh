#!/usr/bin/env bash
# Seeds the fuzz targets of a build with the program's own inputs and outputs, then runs each.
# usage: run.sh BUILD LIBFUZZER_OPTION...
set -euo pipefail
build=$(realpath "$1")
shift
root=$(realpath "$(dirname "$0")/../..")
corpus=$build/corpus
export TMPDIR=$corpus/scratch
rm -rf "$TMPDIR"
mkdir -p "$corpus"/{scratch,cache,model,record,table,weights,workflow}

cd "$TMPDIR"
head -n 9 "$root/examples/city/census.csv" | cut -d, -f1-5 >small.csv
cat >seeds.yaml <<'YAML'
wardflow: 1
steps:
  map: {use: diffusion-map, data: small.csv, k: 3, dimensions: 2}
  scaled: {use: standardise.zscore, data: map.variables}
outputs: {values.csv: map.values, v.csv: map.vectors, v.npy: map.vectors, model.json: scaled.model,
          links.gal: map.graph, links.gwt: map.graph}
YAML
"$build/bin/wardflow" run seeds.yaml --cache-dir cache --no-report --quiet 2>/dev/null
for entry in cache/entries/*.[0-9n]*; do
    head -c -16 "$entry" >"$corpus/cache/${entry##*/}" # without its checksum
done
cp out/model.json "$root/examples/city/model.json" "$corpus/model" --backup=numbered
cp out/run.json "$corpus/record"
cp out/links.* "$corpus/weights"
cp small.csv out/v.npy "$corpus/table"
{ head -n 3 "$root/examples/city/boundaries.geojson" | sed '$s/,$//' && echo ']}'; } >"$corpus/table/shapes"
cp seeds.yaml out/workflow.yaml "$root"/workflows/*.yaml "$corpus/workflow"

# shellcheck disable=SC2016
printf '%s\n' "$build"/tests/fuzz_* | xargs -P "${FUZZ_JOBS:-$(nproc)}" -I {} bash -c '
    name=${0##*fuzz_} corpus=$1
    shift
    if "$0" "$@" -max_len=8192 -timeout=60 -artifact_prefix="$corpus/$name-" "$corpus/$name" \
        >"$corpus/$name.log" 2>&1; then
        echo "$name: $(tail -n 1 "$corpus/$name.log")"
    else
        tail -n 60 "$corpus/$name.log"
        exit 1
    fi' {} "$corpus" "$@"
