"""The plain stack's command. It takes the same words as `rheumdash predict`."""

import argparse
from pathlib import Path

from benchmarks.plain import features, score

parser = argparse.ArgumentParser()
parser.add_argument("file", type=Path)
parser.add_argument("--explain", action="store_true")
parser.add_argument("--models", nargs="+", default=features.INPUTS)
parser.add_argument("--out", type=Path, required=True)
args = parser.parse_args()

results = score.predict(features.read(args.file), args.explain, args.models)
if args.out.suffix == ".json":
    results.to_json(args.out, orient="records")
else:
    results.to_csv(args.out, index=False)
