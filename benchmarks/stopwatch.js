// Times a page from inside it. Times are in seconds since 1970, so that they compare with Python's.
window.stopwatch = (() => {
  const QUIET_SECONDS = 0.25;
  const UNFINISHED = `[data-testid=stSkeleton], [data-testid=stProgress], [data-testid=stSpinner],
    [data-testid=stPlotlyChart]:not(:has(.main-svg))`;
  const clock = (milliseconds) => (performance.timeOrigin + milliseconds) / 1000;
  const now = () => clock(performance.now());
  const textOf = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent).join("");
  let acted, parts = [], page = {};

  for (const kind of ["keydown", "pointerdown", "change"]) {
    addEventListener(kind, (event) => (acted ??= clock(event.timeStamp)), true);
  }

  // A task queued from an animation frame runs just after that frame is painted.
  function changed(part) {
    part.waiting = (part.waiting ?? 0) + 1;
    requestAnimationFrame(() => setTimeout(() => {
      part.waiting--;
      part.last = now();
      part.first ??= part.last;
    }));
  }

  new MutationObserver((changes) => {
    const main = document.querySelector("[data-testid=stMain]");
    if (!changes.some((change) => main?.contains(change.target))) return;
    changed(page);
    for (const part of parts) {
      if (!part.first && !part.waiting && ![part.text, ""].includes(textOf(part.selector))) changed(part);
    }
  }).observe(document, { subtree: true, childList: true, characterData: true });

  const atRest = () =>
    [page, ...parts].every((part) => part.last && !part.waiting && now() - part.last > QUIET_SECONDS) &&
    document.querySelector("[data-test-script-state=notRunning]") &&
    !document.querySelector(UNFINISHED);

  return {
    // Watch for the user's next action, and for new text under each selector.
    watch(selectors) {
      [acted, page] = [undefined, {}];
      parts = selectors.map((selector) => ({ selector, text: textOf(selector) }));
    },
    acted: () => acted,
    // Once all has changed and the page is at rest: when each part was first painted, and the page last.
    read: () => atRest() && { acted, parts: parts.map((part) => part.first), page: page.last },
  };
})();
