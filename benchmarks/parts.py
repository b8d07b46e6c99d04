"""The parts of the benchmark, by name. Each gives its section of docs/performance.md."""

from benchmarks import commands, crowd, dashboards, pages

PARTS = {
    "edit": dashboards.edit,
    "start": dashboards.start,
    "predict": commands.predict,
    "crowd": lambda plan: crowd.measure(plan.folder, crowd.QUICK if plan.quick else crowd.FULL).markdown(),
    "pages": pages.features,
    "commands": commands.features,
}
AGAINST_PLAIN = {"edit", "start", "predict"}
