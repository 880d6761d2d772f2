// The player's Plotly charts: bars that follow the step, and curves under a moving cursor.

const BAR_COLOURS = { winner: "#4a6cf0", tied: "#4a6cf0", rival: "#e07b26", other: "#8a8fa3" };
const BAR_ROWS = 8;

function chartFont(element, scale) {
  const style = getComputedStyle(element);
  return { color: style.color, family: style.fontFamily, size: parseFloat(style.fontSize) * scale };
}

function drawBars(Plotly, element, bars) {
  const font = chartFont(element, 0.95);
  const width = element.clientWidth;
  const longest = (field) => Math.max(0, ...bars.map((bar) => bar[field].replace(/&#?\w+;/g, "_").length));
  // Margins grow in large steps, so that the bars seldom move sideways between frames.
  const room = (characters, least) => Math.max(least, Math.ceil(characters / 6) * 6) * font.size * 0.5;
  const left = Math.min(room(longest("label"), 18), width * 0.4);
  const right = Math.min(room(longest("note"), 12), width * 0.55);
  const values = bars.map((bar) => bar.value);
  const rows = bars.map((_, row) => row);
  const trace = {
    type: "bar",
    orientation: "h",
    x: values,
    y: rows,
    marker: {
      color: bars.map((bar) => BAR_COLOURS[bar.kind]),
      opacity: bars.map((bar) => ({ other: 0.55, tied: 0.6 })[bar.kind] ?? 1),
    },
    text: bars.map((bar) => bar.note),
    textposition: "outside",
    constraintext: "none",
    cliponaxis: false,
    width: 0.72,
  };
  const layout = {
    width,
    height: element.clientHeight,
    font,
    margin: { l: left, r: right, t: 2, b: 2, pad: 6 },
    xaxis: { visible: false, range: [Math.min(0, ...values), Math.max(1e-12, ...values)] },
    yaxis: { range: [BAR_ROWS - 0.5, -0.5], tickvals: rows, ticktext: bars.map((bar) => bar.label), showgrid: false, zeroline: false },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
  };
  return Plotly.react(element, [trace], layout, { staticPlot: true });
}

function drawCurve(Plotly, element, figure) {
  const layout = { ...structuredClone(figure.layout), width: element.clientWidth, font: chartFont(element, 0.8) };
  return Plotly.react(element, figure.data, layout, { displayModeBar: false });
}

function moveCursor(cursor, chart, value) {
  const layout = chart._fullLayout;
  cursor.hidden = !layout || value === null;
  if (cursor.hidden) return;
  const { l, t, w, h } = layout._size;
  const x = Math.min(Math.max(layout.xaxis.d2p(value), 0), w);
  cursor.style.cssText = `transform:translate(${l + x}px,${t}px);height:${h}px`;
}
