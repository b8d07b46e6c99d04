"""The `paper` recipe: each study's own method in full, on parts that the five share."""
