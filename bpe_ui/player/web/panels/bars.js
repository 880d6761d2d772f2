// The bar chart of one frame.

import { chartFont } from "./plotly.js";

/** @import { Bar } from "../reel.js" */
/** @import { Chart, Plotly } from "./plotly.js" */

const BAR_COLOURS = { winner: "#4a6cf0", tied: "#4a6cf0", rival: "#e07b26", other: "#8a8fa3" };
const BAR_OPACITIES = { winner: 1, tied: 0.6, rival: 1, other: 0.55 };
const BAR_ROWS = 8; // even with fewer bars, so that a bar's thickness never changes
const TRANSPARENT = "rgba(0,0,0,0)";
const MARGIN_STEP = 3; // font sizes; margins grow in large steps, so that bars seldom move sideways
const TEXT_GAP = 10; // pixels between a text and what it names, with a little to spare
const LABEL_SHARE = 0.42; // of the width, which labels may take however long the notes are
const BAR_SHARE = 0.2; // of the width, at least
const PAIR_JOINT = " + ";
const HTML_ENTITY = /&#?\w+;/g;
const ESCAPED_CHARACTER = /&#?\w+;|./gsu;

const textRuler = document.createElement("canvas").getContext("2d");
const entityReader = document.createElement("textarea");

/** @typedef {{family: string, size: number}} Font */

/**
 * @param {Plotly} plotly
 * @param {Chart} chart
 * @param {Bar[]} bars
 */
export function drawBars(plotly, chart, bars) {
  const width = chart.clientWidth;
  const font = chartFont(chart, width < 400 ? 0.85 : 0.95);
  const rows = bars.map((_, row) => row);
  const values = bars.map((bar) => bar.value);
  const notes = bars.map((bar) => bar.note);
  const lowest = Math.min(0, ...values);
  const highest = Math.max(1e-12, ...values); // an axis cannot run from 0 to 0

  const right = roomFor(notes, 6, font);
  const labelRoom = Math.max(width * LABEL_SHARE, width - right - width * BAR_SHARE - 1);
  const labels = bars.map((bar) => shortenedTo(labelRoom - TEXT_GAP, bar.label, font));
  const left = Math.min(roomFor(labels, 6, font), labelRoom);
  const fitsBeside = lowest === 0 && width - left - right >= width * BAR_SHARE;
  const trace = {
    type: "bar",
    orientation: "h",
    x: values,
    y: rows,
    marker: {
      color: bars.map((bar) => BAR_COLOURS[bar.kind]),
      opacity: bars.map((bar) => BAR_OPACITIES[bar.kind]),
    },
  };
  const traces = fitsBeside
    ? notesBeside(trace, notes)
    : notesAbove(trace, notes, lowest, shrunkTo(width - left - TEXT_GAP, notes, font));

  const layout = {
    width,
    height: chart.clientHeight,
    font,
    showlegend: false,
    margin: { l: left, r: fitsBeside ? right : 2, t: 2, b: 2, pad: 6 },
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
  return plotly.react(chart, traces, layout, { staticPlot: true });
}

/**
 * Thick bars, each with its note at its end.
 * @param {object} trace
 * @param {string[]} text
 */
function notesBeside(trace, text) {
  const outside = { textposition: "outside", constraintext: "none", cliponaxis: false };
  return [{ ...trace, ...outside, text, width: 0.72 }];
}

/**
 * Thin bars, each under its note, for when the two do not fit side by side.
 * @param {object} trace
 * @param {string[]} text
 * @param {number} start Where the x axis starts.
 * @param {Font} textfont
 */
function notesAbove(trace, text, start, textfont) {
  const notes = {
    type: "scatter",
    mode: "text",
    x: text.map(() => start),
    y: text.map((_, row) => row - 0.1),
    text,
    textfont,
    textposition: "middle right",
    cliponaxis: false,
  };
  return [{ ...trace, width: 0.22, offset: 0.2 }, notes];
}

/**
 * A margin in pixels.
 * @param {string[]} texts
 * @param {number} least In font sizes.
 * @param {Font} font
 */
function roomFor(texts, least, font) {
  const step = MARGIN_STEP * font.size;
  const needed = widestOf(texts, font) + TEXT_GAP;
  return Math.max(least * font.size, Math.ceil(needed / step) * step);
}

/**
 * The font, made smaller if the texts need that to fit.
 * @param {number} room
 * @param {string[]} texts
 * @param {Font} font
 */
function shrunkTo(room, texts, font) {
  const scale = Math.min(1, room / widestOf(texts, font));
  return { ...font, size: Math.max(1, font.size * scale) };
}

/**
 * A label that fits. Its longer token loses its end first, so that a pair still reads as a pair.
 * @param {number} room
 * @param {string} label
 * @param {Font} font
 */
function shortenedTo(room, label, font) {
  const tokens = label
    .split(PAIR_JOINT)
    .map((token) => [...(token.match(ESCAPED_CHARACTER) ?? [])]);
  let shortened = label;
  while (widestOf([shortened], font) > room) {
    const longest = tokens.reduce((a, b) => (b.length > a.length ? b : a));
    if (longest.length <= 2) break;
    longest.splice(-2, 2, "…");
    shortened = tokens.map((token) => token.join("")).join(PAIR_JOINT);
  }
  return shortened;
}

/**
 * In pixels.
 * @param {string[]} texts Escaped, so "&lt;" is measured as one character.
 * @param {Font} font
 */
function widestOf(texts, font) {
  if (!textRuler) return 0;
  textRuler.font = `${font.size}px ${font.family}`;
  const shown = texts.map((text) => text.replace(HTML_ENTITY, characterOf));
  return Math.max(0, ...shown.map((text) => textRuler.measureText(text).width));
}

/** @param {string} entity */
function characterOf(entity) {
  entityReader.innerHTML = entity;
  return entityReader.value;
}
