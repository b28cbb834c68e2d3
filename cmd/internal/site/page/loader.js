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

  try {
    const response = await fetch(program);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    // Content-Length counts compressed bytes, and the stream gives decoded ones.
    const total = Number(response.headers.get("X-Decoded-Length"));
    const counted = response.clone().body.getReader();
    (async () => {
      for (let loaded = 0, part; !(part = await counted.read()).done; ) {
        loaded += part.value.length;
        if (total) byId("loading-bar").value = loaded / total;
      }
    })().catch(() => {});
    const go = new Go();
    const { instance } = await WebAssembly.instantiateStreaming(response, go.importObject);
    await go.run(instance);
    stop("The game has stopped. Reload to carry on.");
  } catch (error) {
    stop(`The game could not be loaded: ${error.message}.`);
  }
})(document.currentScript.dataset);
