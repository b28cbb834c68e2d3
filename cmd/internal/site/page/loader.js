// Downloads the Go program that the script tag names, showing progress, and starts it.
"use strict";
(async ({ program, needs }) => {
  const byId = (id) => document.getElementById(id);
  const stop = (message) => {
    byId("loading-text").textContent = message;
    byId("loading").hidden = false;
    byId("loading").classList.add("failed");
  };
  byId("loading-retry").addEventListener("click", () => location.reload());

  if (typeof WebAssembly !== "object") {
    return stop("This browser has no WebAssembly, which the game needs. Try a current Firefox, Chrome or Safari.");
  }
  if (needs === "webgl2") {
    const probe = document.createElement("canvas").getContext("webgl2");
    if (!probe) {
      return stop("This browser has no WebGL 2, which the game needs. Switch on hardware acceleration, or try another browser.");
    }
    probe.getExtension("WEBGL_lose_context")?.loseContext();
  }

  // Only a page that is hosted elsewhere names its server.
  const server = document.querySelector('meta[name="retick-server"]')?.content;
  if (server && origin === "null") {
    return stop("The game cannot run from a file, or in a frame whose sandbox lacks allow-same-origin.");
  }
  // A reload of the page around a frame puts the frame back at its first address, and not where the player was.
  if (server && parent !== window) {
    const key = `retick-frame:${location.pathname}`;
    try {
      const was = JSON.parse(sessionStorage.getItem(key)) ?? {};
      const first = location.search === was.last ? was.first : location.search;
      const fromOwnLink = document.referrer.split("?")[0] === location.href.split("?")[0];
      if (location.search === was.first && !fromOwnLink && Date.now() - was.left < 30000) {
        history.replaceState(history.state, "", location.pathname + was.last);
      }
      addEventListener("pagehide", () => sessionStorage.setItem(key, JSON.stringify({ first, last: location.search, left: Date.now() })));
    } catch {} // The browser gives frames no storage.
  }

  try {
    const response = await fetch(program);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    // Content-Length counts compressed bytes, and the stream gives decoded ones.
    const { headers } = response;
    const total = Number(headers.get(headers.has("Content-Encoding") ? "X-Decoded-Length" : "Content-Length"));
    const counted = response.clone().body.getReader();
    (async () => {
      for (let loaded = 0, part; !(part = await counted.read()).done; ) {
        loaded += part.value.length;
        if (total) byId("loading-bar").value = loaded / total;
      }
    })().catch(() => {});
    const go = new Go();
    // Another host may not know the type. A response that is left as it is lets the browser keep its compiled code.
    const type = { "Content-Type": "application/wasm" };
    const typed = headers.get("Content-Type") === type["Content-Type"] ? response : new Response(response.body, { headers: type });
    const { instance } = await WebAssembly.instantiateStreaming(typed, go.importObject);
    await go.run(instance);
    stop("The game has stopped. Reload to carry on.");
  } catch (error) {
    stop(`The game could not be loaded: ${error.message}.`);
  }
})(document.currentScript.dataset);
