// The bar chart of one frame.

import { chartFont } from "./plotly.js";

/** @import { Bar } from "../reel.js" */
/** @import { Chart, Plotly } from "./plotly.js" */

const BAR_COLOURS = { winner: "#4a6cf0", tied: "#4a6cf0", rival: "#e07b26", other: "#8a8fa3" };
const BAR_OPACITIES = { winner: 1, tied: 0.6, rival: 1, other: 0.55 };
const BAR_ROWS = 8; // even with fewer bars, so that a bar's thickness never changes
const TRANSPARENT = "rgba(0,0,0,0)";
const MARGIN_STEP = 6; // characters
const CHARACTER_WIDTH = 0.5; // of the font's size
const HTML_ENTITY = /&#?\w+;/g;

/**
 * @param {Plotly} plotly
 * @param {Chart} chart
 * @param {Bar[]} bars
 */
export function drawBars(plotly, chart, bars) {
  const rows = bars.map((_, row) => row);
  const values = bars.map((bar) => bar.value);
  const labels = bars.map((bar) => bar.label);
  const notes = bars.map((bar) => bar.note);
  const trace = {
    type: "bar",
    orientation: "h",
    x: values,
    y: rows,
    marker: {
      color: bars.map((bar) => BAR_COLOURS[bar.kind]),
      opacity: bars.map((bar) => BAR_OPACITIES[bar.kind]),
    },
    text: notes,
    textposition: "outside",
    constraintext: "none",
    cliponaxis: false,
    width: 0.72,
  };

  const font = chartFont(chart, 0.95);
  const width = chart.clientWidth;
  const left = Math.min(roomFor(labels, 18, font.size), width * 0.4);
  const right = Math.min(roomFor(notes, 12, font.size), width * 0.55);
  const lowest = Math.min(0, ...values);
  const highest = Math.max(1e-12, ...values); // an axis cannot run from 0 to 0
  const layout = {
    width,
    height: chart.clientHeight,
    font,
    margin: { l: left, r: right, t: 2, b: 2, pad: 6 },
    xaxis: { visible: false, range: [lowest, highest] },
    yaxis: {
      range: [BAR_ROWS - 0.5, -0.5], // reversed, so that the first bar is at the top
      tickvals: rows,
      ticktext: labels,
      showgrid: false,
      zeroline: false,
    },
    paper_bgcolor: TRANSPARENT,
    plot_bgcolor: TRANSPARENT,
  };
  return plotly.react(chart, [trace], layout, { staticPlot: true });
}

/**
 * A margin in pixels. It grows in large steps, so that the bars seldom move sideways.
 * @param {string[]} texts Escaped, so "&lt;" counts as one character.
 * @param {number} fewestCharacters
 * @param {number} fontSize
 */
function roomFor(texts, fewestCharacters, fontSize) {
  const lengths = texts.map((text) => text.replace(HTML_ENTITY, "_").length);
  const longest = Math.max(0, ...lengths);
  const roundedUp = Math.ceil(longest / MARGIN_STEP) * MARGIN_STEP;
  return Math.max(fewestCharacters, roundedUp) * fontSize * CHARACTER_WIDTH;
}
