"""Teaching: guided cases, experiments, the tour and the glossary."""
