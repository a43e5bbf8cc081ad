"""Runs a built scrapec program over WARC files on Spark, and writes Parquet."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark import SparkFiles
from pyspark.sql import SparkSession
from pyspark.sql.types import StructType


def run_task(program: str, options: list[str], batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Gives the rows of a task's archives. It leaves nothing behind, so Spark can safely repeat it."""
    for archive in (archive for batch in batches for archive in batch["archive"].to_pylist()):
        with tempfile.TemporaryDirectory() as folder:
            rows = Path(folder, "rows.parquet")
            command = [SparkFiles.get(program), "run", "-j", "1", "-o", str(rows), *options, "--", archive]
            outcome = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False)
            # The file appears only if the run finished, with no more failures than --max-errors allows.
            if not rows.exists():
                raise RuntimeError(f"{program} ended with status {outcome.returncode}:\n{outcome.stderr[-2000:]}")
            sys.stderr.write(outcome.stderr)
            with pq.ParquetFile(rows) as file:
                yield from file.iter_batches(batch_size=1024)


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the program.", allow_abbrev=False)
    parser.add_argument("--program", type=Path, required=True, help="from `scrapec build --with parquet`")
    parser.add_argument("--schema", type=Path, required=True, help="from `scrapec explain --schema`")
    parser.add_argument("--archives", type=Path, required=True, help="a URL or an absolute path on each line")
    parser.add_argument("--output", required=True, help="a new folder for the Parquet files")
    parser.add_argument("--archives-per-task", type=int, default=4)
    parser.add_argument("--max-errors", type=int, default=0, help="how many pages of an archive may fail")
    return parser.parse_known_args()


def main() -> None:
    arguments, options = parse_arguments()
    schema = StructType.fromJson(json.loads(arguments.schema.read_bytes()))
    lines = arguments.archives.read_text(encoding="utf-8-sig").splitlines()
    archives = [(line.strip(),) for line in lines if line.strip()]
    tasks = max(1, len(archives) // arguments.archives_per_task)

    with SparkSession.builder.appName("scrapec").getOrCreate() as spark:
        spark.sparkContext.addFile(str(arguments.program.resolve()))
        work = spark.createDataFrame(spark.sparkContext.parallelize(archives, tasks), "archive string")
        task = partial(run_task, arguments.program.name, [f"--max-errors={arguments.max_errors}", *options])
        work.mapInArrow(task, schema).write.parquet(arguments.output)


if __name__ == "__main__":
    main()
