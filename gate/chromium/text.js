(() => {
  // A longer word is a link or a made-up name, which has to break somewhere.
  const longestWord = 13, slack = 1.5;
  const faults = new Set(), pieces = [], style = getComputedStyle;
  const scope = [...document.querySelectorAll("dialog[open], [aria-modal=true]")].pop() ?? document.body;
  const fault = (element, text, what) => faults.add(`${element.closest("[id]")?.id ?? ""} ${element.localName} "${text.trim().slice(0, 30)}" ${what}`);
  const rectsOf = (node, from, to) => {
    const range = new Range();
    range.setStart(node, from);
    range.setEnd(node, to);
    return [...range.getClientRects()].filter(rect => rect.width > 0);
  };
  const lineage = element => element ? [element, ...lineage(element.parentElement)] : [];
  const shown = element => element.checkVisibility({opacityProperty: true, visibilityProperty: true}) &&
    lineage(element).every(e => style(e).clipPath == "none");
  const isPainted = css => css.backgroundColor != "rgba(0, 0, 0, 0)" || parseFloat(css.borderLeftWidth) > 0;

  // place follows a line of text out through its boxes, and returns the part that is in sight.
  const place = (element, text, rect) => {
    const margin = rect.height * .2; // A line is taller than its letters.
    const line = {left: rect.left, right: rect.right, top: rect.top + margin, bottom: rect.bottom - margin}, seen = {...line};
    let scrolls = false, placed = false, layer = null;
    const beyond = box => line.left < box.left - slack || line.right > box.right + slack ||
      !scrolls && (line.top < box.top - slack || line.bottom > box.bottom + slack);
    for (const holder of lineage(element)) {
      const css = style(holder), box = holder.getBoundingClientRect();
      if (css.display == "contents" || css.display == "inline" && holder.localName != "svg" || holder == document.body) continue;
      if (/auto|scroll/.test(css.overflowY)) {
        if (!scrolls && line.bottom < box.top - holder.scrollTop) fault(element, text, "is out of reach");
        scrolls = true;
        seen.top = Math.max(seen.top, box.top);
        seen.bottom = Math.min(seen.bottom, box.bottom);
      }
      if (beyond(box) && (css.overflowX != "visible" || isPainted(css) && !placed)) fault(element, text, css.overflowX == "visible" ? "spills" : "is cut");
      placed = css.position == "absolute"; // Such a label may stand beside its parent.
      // What sticks or floats on a ground of its own may have text pass under it.
      if (/sticky|fixed/.test(css.position) && isPainted(css)) layer ??= holder;
      if (css.position == "fixed" || holder == scope && holder.localName == "dialog") break;
    }
    if (beyond({left: 0, top: 0, right: innerWidth, bottom: innerHeight})) fault(element, text, "leaves the window");
    pieces.push({element, text, seen, layer});
  };

  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  for (let node; node = walker.nextNode();) {
    const element = node.parentElement, text = node.data;
    if (!text.trim() || element.closest("select, noscript") || !shown(element)) continue;
    for (const rect of rectsOf(node, 0, text.length)) place(element, text, rect);
    for (const word of text.matchAll(/\S+/g)) {
      for (const part of word[0].length > longestWord ? [] : word[0].matchAll(/[\p{Script=Latin}\d.:+]+/gu)) {
        const from = word.index + part.index, rects = rectsOf(node, from, from + part[0].length);
        if (rects.some(rect => rect.top >= rects[0].top + rects[0].height / 2)) fault(element, part[0], "breaks inside a word");
      }
    }
  }

  const ruler = new OffscreenCanvas(1, 1).getContext("2d"), arrowWidth = 14;
  for (const list of [...scope.querySelectorAll("select")].filter(shown)) {
    const css = style(list), text = list.selectedOptions[0]?.text ?? "";
    ruler.font = `${css.fontWeight} ${css.fontSize} ${css.fontFamily}`;
    const room = list.clientWidth - parseFloat(css.paddingLeft) - parseFloat(css.paddingRight) - arrowWidth;
    if (ruler.measureText(text).width > room + slack) fault(list, text, "is cut");
    place(list, text, list.getBoundingClientRect());
  }

  pieces.forEach((a, i) => {
    for (const b of pieces.slice(0, i)) {
      const shared = (from, to) => Math.min(a.seen[to], b.seen[to]) - Math.max(a.seen[from], b.seen[from]);
      if (a.layer == b.layer && a.element != b.element && shared("left", "right") > slack && shared("top", "bottom") > slack) {
        fault(a.element, a.text, `lies over "${b.text.trim().slice(0, 30)}"`);
      }
    }
  });
  return [...faults].join("\n");
})()
