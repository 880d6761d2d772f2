// Curves over the whole reel. They are drawn once they come into view, and a step only moves a
// cursor over them.

import { addElement, findIn } from "./dom.js";
import { chartFont, placeOnChart } from "./plotly.js";

/** @import { Figure } from "../reel.js" */
/** @import { Panel, Player } from "../state.js" */
/** @import { Chart, Plotly } from "./plotly.js" */

/** @typedef {{heading: HTMLElement, plot: HTMLElement, chart: Chart, cursor: HTMLElement}} Curve */

const CURVE_HTML = '<section><h2></h2><div class="plot"><div></div><i hidden></i></div></section>';
const NO_CURVES = "The curves could not be loaded. Reload the page.";
const PAST_THE_HEADING = "0px 0px -40px"; // on a projector, only that peeps over the edge
const BETWEEN_CURVES_MS = 20;

/**
 * @param {Player} player
 * @param {Element} parent
 * @returns {Panel}
 */
export function curvesPanel({ state, host }, parent) {
  const holder = addElement(parent, '<div class="curves"></div>');
  /** @type {Curve[]} */
  let curves = [];
  /** @type {Plotly | undefined} */
  let plotly;
  let isInView = false;
  let isStale = true;
  let drawing = Promise.resolve();

  // Starting Plotly blocks the page, so a visitor who only steps is spared it.
  const watcher = new IntersectionObserver(
    (entries) => {
      isInView = entries[entries.length - 1].isIntersecting;
      drawIfSeen();
    },
    { rootMargin: PAST_THE_HEADING },
  );
  watcher.observe(holder);
  // bpe_ui/web/pictures/saving.js may want a curve that nobody has scrolled to.
  holder.addEventListener("lab-draw", ({ detail }) => detail.push(catchUp()));

  function drawIfSeen() {
    if (isInView && state.shown) void catchUp(); // the first frame goes first
  }

  function catchUp() {
    if (isStale) drawing = drawCurves();
    return drawing;
  }

  function removeCurves() {
    for (const { chart } of curves) plotly?.purge(chart);
    holder.replaceChildren();
  }

  function moveCursors() {
    const value = state.shown?.frame.cursor ?? null;
    for (const curve of curves) moveCursor(curve, value);
  }

  async function drawCurves() {
    const { outline } = state;
    if (!outline || curves.length === 0) return;
    isStale = false;
    plotly ??= await host.loadPlotly().catch(() => undefined);
    for (const { plot } of curves) plot.dataset.problem = plotly ? "" : NO_CURVES;
    if (!plotly) {
      isStale = true;
      return;
    }
    for (const [index, { plot, chart }] of curves.entries()) {
      // Drawing blocks the page, so key presses are let in before each curve.
      await new Promise((resolve) => setTimeout(resolve, BETWEEN_CURVES_MS));
      const isReplaced = outline !== state.outline;
      const isHidden = plot.clientWidth === 0;
      isStale ||= isHidden;
      if (isReplaced || isHidden) return;
      await drawCurve(plotly, chart, outline.curves[index].figure);
      moveCursors();
    }
  }

  return {
    onOutline(outline) {
      // Charts are kept where they can be, so that they do not flash when the reel changes.
      if (curves.length !== outline.curves.length) {
        removeCurves();
        curves = outline.curves.map(() => addCurve(holder));
      }
      for (const [index, { title, figure }] of outline.curves.entries()) {
        curves[index].heading.textContent = title;
        curves[index].plot.style.height = `${figure.layout.height}px`;
      }
    },
    onFrame() {
      moveCursors();
      drawIfSeen();
    },
    onRedraw() {
      isStale = true;
      drawIfSeen();
    },
    onClose() {
      watcher.disconnect();
      removeCurves();
    },
  };
}

/**
 * @param {Element} holder
 * @returns {Curve}
 */
function addCurve(holder) {
  const section = addElement(holder, CURVE_HTML);
  return {
    heading: findIn(section, "h2"),
    plot: findIn(section, ".plot"),
    chart: findIn(section, ".plot > div"),
    cursor: findIn(section, ".plot > i"),
  };
}

/**
 * @param {Plotly} plotly
 * @param {Chart} chart
 * @param {Figure} figure
 */
function drawCurve(plotly, chart, figure) {
  const layout = {
    ...structuredClone(figure.layout), // Plotly writes into the layout that it is given
    width: chart.clientWidth,
    font: chartFont(chart, 0.8),
  };
  return plotly.react(chart, figure.data, layout, { displayModeBar: false });
}

/**
 * @param {Curve} curve
 * @param {number | null} value
 */
function moveCursor({ chart, cursor }, value) {
  const place = value === null ? null : placeOnChart(chart, value);
  cursor.hidden = !place;
  if (!place) return;
  cursor.style.transform = `translate(${place.x}px,${place.top}px)`;
  cursor.style.height = `${place.height}px`;
}
