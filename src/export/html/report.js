"use strict";

// Rows come depth first. Sorting reorders siblings, and each row takes its descendants along.
function makeSortable(table) {
  const body = table.tBodies[0];
  const headings = [...table.tHead.rows[0].cells];
  const roots = [];
  const open = [];
  for (const row of body.rows) {
    const node = { row, children: [] };
    open.length = Math.min(open.length, Number(row.dataset.depth ?? 0));
    (open.length > 0 ? open[open.length - 1].children : roots).push(node);
    open.push(node);
  }

  function sort(column, numeric, sign) {
    const keyOf = ({ row }) => {
      const cell = row.cells[column];
      if (row.classList.contains("rest")) return null;
      if (numeric) return cell.dataset.value === undefined ? null : Number(cell.dataset.value);
      return cell.textContent || null;
    };
    const compare = (first, second) => {
      const [a, b] = [keyOf(first), keyOf(second)];
      if (a === null || b === null) return (a === null) - (b === null);
      return sign * (numeric ? a - b : a.localeCompare(b, undefined, { numeric: true }));
    };
    const backwards = (nodes) => [...nodes].sort(compare).reverse();
    const pending = backwards(roots);
    while (pending.length > 0) {
      const node = pending.pop();
      body.append(node.row);
      for (const child of backwards(node.children)) pending.push(child);
    }
  }

  headings.forEach((heading, column) => heading.addEventListener("click", () => {
    const numeric = heading.classList.contains("number");
    const before = heading.getAttribute("aria-sort");
    const descending = before === null ? numeric : before === "ascending";
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    sort(column, numeric, descending ? -1 : 1);
  }));
}

function readFrames(graph) {
  const { strings, frames: packed } = JSON.parse(graph.querySelector("template").content.textContent);
  const frames = [];
  for (const [parentIndex, start, width, callees, share, ...texts] of packed) {
    const [label, name, details, fill, ink] = texts.map((index) => strings[index]);
    const parent = frames[parentIndex] ?? null;
    const depth = parent ? parent.depth + 1 : 0;
    frames.push({ parent, depth, start, width, callees, share, label, name, details, fill, ink });
  }
  return frames;
}

// A label that is too long gives up its arguments and then its namespaces, so that the function's own name stays.
function fitLabel(label, maxChars) {
  if (label.length <= maxChars) return label;
  const scopes = label.replace(/(::)?<…>|\(…\)/g, "").split(/::(?![^<(]*[>)])/);
  while (scopes.length > 1 && scopes.join("::").length > maxChars && !scopes[1].startsWith("{")) scopes.shift();
  return scopes.join("::");
}

function makeZoomable(graph) {
  const CHAR_WIDTH = 6.5;
  const MIN_HATCHED_PIXELS = 8;
  const ROW_HEIGHT = 20;
  const WHOLE = 1e9;
  const frames = readFrames(graph);
  const area = graph.querySelector(".frames");
  const search = graph.querySelector("input");
  const edge = graph.classList.contains("inverted") ? "top" : "bottom";
  const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent", minimumFractionDigits: 1 });
  let zoom = null;
  let pixels = 0;

  function findMatches() {
    const needle = search.value.toLowerCase();
    let matched = 0;
    for (const frame of frames) {
      frame.matches = needle !== "" && frame.fill !== "" && frame.name.toLowerCase().includes(needle);
      frame.covered = frame.matches || frame.parent?.covered;
      if (frame.matches && !frame.parent?.covered) matched += frame.share;
    }
    graph.querySelector("output").value = needle && `${graph.dataset.matched}: ${percent.format(matched / WHOLE)}`;
  }

  function addFrame(frame, left, width, faint) {
    const box = document.createElement("button");
    box.title = frame.name + frame.details;
    if (width * pixels > 28) box.textContent = fitLabel(frame.label, width * pixels / CHAR_WIDTH);
    else box.tabIndex = -1;
    box.className = frame.matches ? "match" : faint || search.value !== "" ? "faint" : "";
    box.classList.toggle("absent", frame.fill === "");
    Object.assign(box.style, { left: `${100 * left}%`, width: `${100 * width}%`, backgroundColor: frame.fill,
                               color: frame.ink, [edge]: `${frame.depth * ROW_HEIGHT}px` });
    box.addEventListener("click", () => zoomTo(frame));
    area.append(box);
    frame.box = box;
  }

  function draw() {
    const { start, width } = zoom ?? { start: 0, width: WHOLE };
    const base = { depth: -1, drawnTo: 0 };
    let rows = 0;

    // A gap in place of many thin frames would read as their caller's self cost.
    function hatchUpTo(caller, end) {
      if ((end - caller.drawnTo) / width * pixels < MIN_HATCHED_PIXELS) return;
      const box = area.appendChild(document.createElement("div"));
      box.className = "absent";
      Object.assign(box.style, { left: `${100 * (caller.drawnTo - start) / width}%`,
                                 width: `${100 * (end - caller.drawnTo) / width}%`,
                                 [edge]: `${(caller.depth + 1) * ROW_HEIGHT}px` });
      rows = Math.max(rows, caller.depth + 2);
    }

    pixels = area.clientWidth;
    area.replaceChildren();
    for (let frame = zoom?.parent; frame; frame = frame.parent) addFrame(frame, 0, 1, true);
    for (const frame of frames) {
      frame.shown = (frame === zoom || (frame.parent ? frame.parent.shown : zoom === null))
                    && frame.width / width * pixels >= 1;
      if (!frame.shown) continue;
      addFrame(frame, (frame.start - start) / width, frame.width / width, false);
      rows = Math.max(rows, frame.depth + 1);
      frame.drawnTo = frame.start;
      if (frame === zoom) continue;
      hatchUpTo(frame.parent ?? base, frame.start);
      (frame.parent ?? base).drawnTo = frame.start + frame.width;
    }
    for (const frame of frames) if (frame.shown) hatchUpTo(frame, frame.start + frame.callees);
    if (zoom === null) hatchUpTo(base, WHOLE);
    // The graph never shrinks, or the page would jump under the pointer.
    area.style.height = `${Math.max(rows * ROW_HEIGHT, area.clientHeight)}px`;
  }

  function zoomTo(frame) {
    zoom = frame;
    draw();
    frame?.box.focus({ preventScroll: true });
  }

  search.addEventListener("input", () => { findMatches(); draw(); });
  graph.querySelector(".controls button").addEventListener("click", () => zoomTo(null));
  area.addEventListener("keydown", (event) => event.key === "Escape" && zoomTo(null));
  window.addEventListener("resize", draw);
  graph.parentElement.querySelector("svg").remove();
  graph.hidden = false;
  draw();
}

document.querySelectorAll("table").forEach(makeSortable);
document.querySelectorAll(".flame").forEach(makeZoomable);
