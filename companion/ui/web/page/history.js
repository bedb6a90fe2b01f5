// The browser's history has an entry for each open page, so that its Back closes one.

// `close` gets how many pages are to stay. The function that is returned takes how many the table shows.
export function followBack(close) {
  let open = 0;
  let moving = false; // whether the next step through the history is our own
  const depth = () => history.state?.depth ?? 0;

  function align() {
    if (moving) return;
    // Counted, since a browser may ignore a push.
    for (let next = depth() + 1; next <= open; next++) history.pushState({ depth: next }, "");
    if (depth() > open) {
      moving = setTimeout(() => (moving = false), 1000); // a restored tab may lack the entries
      history.go(open - depth());
    }
  }

  addEventListener("popstate", () => {
    const own = moving;
    clearTimeout(moving);
    moving = false;
    if (!own && depth() < open) close((open = depth()));
    else align();
  });
  return (pages) => {
    open = pages;
    align();
  };
}
