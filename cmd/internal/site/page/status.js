// Shows the status that package online reports, and tells it when the start button is pressed.
"use strict";
{
  const byId = (id) => document.getElementById(`status-${id}`);
  const focusGame = () => document.querySelector("canvas")?.focus();

  addEventListener("retick-status", ({ detail: { text, link, start, replay, ended } }) => {
    document.getElementById("loading").hidden = true;
    document.getElementById("status").hidden = !text;
    byId("text").textContent = text;
    byId("link").value = link;
    byId("link").hidden = byId("copy").hidden = !link;
    byId("copy").textContent = "Copy link";
    byId("start").textContent = start;
    byId("start").hidden = !start;
    byId("replay").href = replay;
    byId("replay").hidden = !replay;
    byId("new").hidden = !ended;
    if (!text) focusGame();
  });
  byId("start").addEventListener("click", () => dispatchEvent(new Event("retick-start")));
  // A page on plain HTTP has no navigator.clipboard.
  byId("copy").addEventListener("click", () => {
    byId("link").select();
    if (document.execCommand("copy")) byId("copy").textContent = "Copied";
  });
}
