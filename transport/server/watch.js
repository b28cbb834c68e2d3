// Reloads the page once the author's loop has put another server in this one's place.
"use strict";
(async () => {
  const run = document.querySelector('meta[name="retick-watch"]').content;
  for (;;) {
    // The server that made this page does not answer until it stops.
    const now = await fetch(`/watch?run=${run}`).then((answer) => (answer.ok ? answer.text() : run), () => run);
    if (now !== run) return location.reload();
    await new Promise((wake) => setTimeout(wake, 50));
  }
})();
