// The little of Plotly that the player uses. The host loads the library itself.

/**
 * @typedef {object} Plotly
 * @property {(chart: Chart, data: object[], layout: object, config: object) => Promise<void>} react
 * @property {(chart: Chart) => void} purge
 */

/**
 * Plotly keeps its measurements on the element once it has drawn there.
 * @typedef {HTMLElement & {_fullLayout?: DrawnLayout}} Chart
 */

/**
 * @typedef {object} DrawnLayout
 * @property {{l: number, t: number, w: number, h: number}} _size The area inside the axes.
 * @property {{d2p: (value: number) => number}} xaxis From data to pixels.
 */

/**
 * Plotly ignores the page's CSS, so it is handed the font and colour of the text around it.
 * @param {Chart} chart
 * @param {number} scale
 */
export function chartFont(chart, scale) {
  const { color, fontFamily, fontSize } = getComputedStyle(chart);
  return { color, family: fontFamily, size: Number.parseFloat(fontSize) * scale };
}

/**
 * Where a value on the x axis is in a chart, in pixels. Null until the chart is drawn.
 * @param {Chart} chart
 * @param {number} value
 */
export function placeOnChart(chart, value) {
  const layout = chart._fullLayout;
  if (!layout) return null;
  const { l: left, t: top, w: width, h: height } = layout._size;
  const along = Math.min(Math.max(layout.xaxis.d2p(value), 0), width);
  return { x: left + along, top, height };
}
