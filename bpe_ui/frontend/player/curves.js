// Curves over the whole timeline. They are drawn once they come into view, and a step only moves a
// cursor over them.

import { addElement, findIn } from "../dom.js";

/** @import { Figure } from "./outline.js" */
/** @import { Player } from "./playback.js" */

/** @typedef {{heading: HTMLElement, plot: HTMLElement, chart: Chart, cursor: HTMLElement}} Curve */

const NO_CURVES = "The curves could not be loaded. Reload the page.";
const LOADING = "The chart is loading…";
const CURVE_HTML = `
  <section>
    <h2></h2>
    <div class="plot" data-notice="${LOADING}"><div></div><i hidden></i></div>
  </section>`;
const PAST_THE_HEADING = "0px 0px -40px"; // a curve is not in view if only its heading is
const BETWEEN_CURVES_MS = 20;

/** @param {Player} player */
export function addCurves(player) {
  const { state, host, closing, root } = player;
  const holder = addElement(root, '<div class="curves"></div>');
  /** @type {Curve[]} */
  let curves = [];
  /** @type {Plotly | undefined} */
  let plotly;
  let isInView = false;
  let isStale = true;
  let drawing = Promise.resolve();

  // Starting Plotly blocks the page, so wait until the curves are scrolled into view.
  const watcher = new IntersectionObserver(
    (entries) => {
      isInView = entries[entries.length - 1].isIntersecting;
      drawIfSeen();
    },
    { rootMargin: PAST_THE_HEADING },
  );
  watcher.observe(holder);
  // frontend/pictures/saving.js may want a curve that nobody has scrolled to.
  holder.addEventListener("lab-draw", ({ detail }) => detail.push(drawIfStale()));
  closing.signal.addEventListener("abort", () => {
    watcher.disconnect();
    removeCurves();
  });

  function drawIfSeen() {
    if (isInView && state.shown) void drawIfStale(); // the first frame goes first
  }

  function drawIfStale() {
    if (isStale) drawing = drawCurves();
    return drawing;
  }

  function removeCurves() {
    for (const { chart } of curves) plotly?.purge(chart);
    holder.replaceChildren();
  }

  function moveCursors() {
    const value = state.shown?.cursor ?? null;
    for (const curve of curves) moveCursor(curve, value);
  }

  async function drawCurves() {
    const { outline } = state;
    if (!outline || curves.length === 0) return;
    isStale = false;
    plotly ??= await host.loadPlotly().catch(() => undefined);
    if (!plotly) {
      for (const { plot } of curves) plot.dataset.notice = NO_CURVES;
      isStale = true;
      return;
    }
    for (const [index, { plot, chart }] of curves.entries()) {
      // Drawing blocks the page, so pause before each curve to handle key presses.
      await new Promise((resolve) => setTimeout(resolve, BETWEEN_CURVES_MS));
      const isReplaced = outline !== state.outline;
      const isHidden = plot.clientWidth === 0;
      isStale ||= isHidden;
      if (isReplaced || isHidden) return;
      await drawCurve(plotly, chart, outline.curves[index].figure);
      plot.dataset.notice = "";
      moveCursors();
    }
  }

  player.panels.push({
    onOutline(outline) {
      // Charts are kept where they can be, so that they do not flash when the timeline changes.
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
  });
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
  // Plotly ignores the page's CSS, so it is handed the font and colour of the text around it.
  const { color, fontFamily, fontSize } = getComputedStyle(chart);
  const layout = {
    ...structuredClone(figure.layout), // Plotly writes into the layout that it is given
    width: chart.clientWidth,
    height: chart.parentElement?.clientHeight, // in Present, it can be more than the figure asks for
    font: { color, family: fontFamily, size: Number.parseFloat(fontSize) * 0.8 },
  };
  return plotly.react(chart, figure.data, layout, { displayModeBar: false });
}

/**
 * @param {Curve} curve
 * @param {number | null} value On the x axis.
 */
function moveCursor({ chart, cursor }, value) {
  const layout = chart._fullLayout;
  cursor.hidden = value === null || !layout;
  if (value === null || !layout) return;
  const { l: left, t: top, w: width, h: height } = layout._size;
  const along = Math.min(Math.max(layout.xaxis.d2p(value), 0), width);
  cursor.style.transform = `translate(${left + along}px,${top}px)`;
  cursor.style.height = `${height}px`;
}

/**
 * The little of Plotly that the player uses. It keeps its measurements on the chart's element:
 * `_size` is the area inside the axes, and `d2p` goes from data to pixels.
 * @typedef {object} Plotly
 * @property {(chart: Chart, data: object[], layout: object, config: object) => Promise<void>} react
 * @property {(chart: Chart) => void} purge
 */
/** @typedef {HTMLElement & {_fullLayout?: DrawnLayout}} Chart */
/** @typedef {{_size: Record<string, number>, xaxis: {d2p(value: number): number}}} DrawnLayout */
